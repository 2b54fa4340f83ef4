"""Writes the densities of the test cases, and what PySCF makes of them on its own level-0 grid.

Needs PySCF. Run it from anywhere; the files land beside it.
"""

from pathlib import Path

import numpy as np
from pyscf import dft, gto
from pyscf.grad import rks as rks_gradient
from pyscf.grad import uks as uks_gradient

HERE = Path(__file__).parent
WATER = "O 0.02 -0.01 0.117; H 0.1 0.757 -0.469; H -0.05 -0.757 -0.469"
CASES = {
    "water": (WATER, "def2-svp", 0),
    "amino": ("N 0 0.03 0.14; H 0.1 0.8 -0.49; H 0 -0.81 -0.5", "def2-svp", 1),
    "counterpoise": (WATER + "; ghost-O 2.9 0.1 0; ghost-H 1.95 0 0.1; ghost-H 3.2 0.9 0.3", "aug-cc-pvdz", 0),
    "dihydrogen-cation": ("H 0 0 0; H 0.3 0.2 1", "aug-cc-pvdz", 1),
}


def save(case, name, array):
    np.save(HERE / f"{case}-{name}.npy", np.asarray(array, dtype=float))


def level_zero(molecule):
    grids = dft.Grids(molecule)
    grids.level = 0
    return grids.build()


def gradient_of(matrices, density, molecule):
    """Contracts PySCF's derivative matrices, as its own gradient code does."""
    products = np.einsum("sxij,sij->ix", matrices.reshape(-1, 3, *density.shape[-2:]), density.reshape(-1, *density.shape[-2:]))
    return np.array([2 * products[start:end].sum(axis=0) for *_, start, end in molecule.aoslice_by_atom()])


def save_references(case, molecule, density):
    numint, grids = dft.numint.NumInt(), level_zero(molecule)
    is_restricted = density.ndim == 2
    trial = np.random.default_rng(1).uniform(-1, 1, density.shape) @ density
    save(case, "trial", trial)
    symmetric = (trial + trial.swapaxes(-1, -2)) / 2
    for functional in ("svwn5", "pbe", "r2scan"):
        name = "lda,vwn5" if functional == "svwn5" else functional
        build, respond = (numint.nr_rks, numint.nr_rks_fxc) if is_restricted else (numint.nr_uks, numint.nr_uks_fxc)
        _, exc, vxc = build(molecule, grids, name, density)
        response = respond(molecule, grids, name, density, symmetric, hermi=1)
        module = rks_gradient if is_restricted else uks_gradient
        fixed = gradient_of(module.get_vxc(numint, molecule, grids, name, density)[1], density, molecule)
        by_weights, matrices = module.get_vxc_full_response(numint, molecule, grids, name, density)
        moving = by_weights + gradient_of(matrices, density, molecule)
        save(case, functional, np.concatenate([[exc], *(part.ravel() for part in (vxc, response, fixed, moving))]))
    if is_restricted:
        _, exc, vxc = numint.nr_nlc_vxc(molecule, grids, "wb97m-v", density)
        save(case, "vv10", np.concatenate([[exc], vxc.ravel()]))
        save(case, "triplet", numint.nr_rks_fxc_st(molecule, grids, "pbe", density, symmetric / 2, hermi=1, singlet=False))


for case, (atoms, basis, spin) in CASES.items():
    molecule = gto.M(atom=atoms, basis=basis, spin=spin, charge=int(case.endswith("cation")), verbose=0)
    density = np.asarray((dft.UKS if spin else dft.RKS)(molecule, xc="pbe").run().make_rdm1())
    save(case, "density", density)
    if case in ("water", "amino"):
        save_references(case, molecule, density)
