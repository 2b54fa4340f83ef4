"""Writes atoms.txt: density matrices of PySCF's spherical atoms with exchange-only LDA.

Also writes f_in_core.nw, a basis whose core potentials hold the 4f shell. Needs pyscf and basis_set_exchange.
A case is a line `element basis form`, then `row column value` for the upper triangle's non-zero elements.
"""

from pathlib import Path

import basis_set_exchange as bse
import numpy as np
from pyscf import gto
from pyscf.data.elements import CONFIGURATION, charge
from pyscf.scf.atom_ks import AtomSphAverageRKS

CASES = [
    ("H", "cc-pvdz", "spherical"),
    ("C", "6-31g*", "cartesian"),
    ("O", "aug-cc-pvtz", "spherical"),
    ("Cr", "def2-svp", "spherical"),
    ("Br", "cc-pvdz", "cartesian"),
    ("I", "def2-svp", "spherical"),
    ("Au", "def2-svp", "spherical"),
    ("Ce", "def2-svp", "cartesian"),
    ("Yb", "def2-svp", "spherical"),
]


def solve(symbol: str, basis: str) -> tuple[gto.Mole, np.ndarray]:
    ecp = None
    if charge(symbol) > 36:  # PySCF's own copy lacks the lanthanides.
        ecp = gto.basis.parse_ecp(bse.get_basis("def2-ecp", elements=symbol, fmt="nwchem", header=False))
    molecule = gto.M(atom=symbol, basis=basis, ecp=ecp and {symbol: ecp}, spin=charge(symbol) % 2, verbose=0)
    atom = AtomSphAverageRKS(molecule, xc="lda_x,")
    atom.atomic_configuration = CONFIGURATION
    atom.init_guess = "minao"
    atom.grids.atom_grid, atom.grids.prune = (400, 26), None
    atom.run(conv_tol=1e-11, max_cycle=200)
    # PySCF's own test of convergence looks at the energy alone, so go on until the matrix stands still.
    density = atom.make_rdm1()
    for _ in range(2000):
        levels, orbitals = atom.eig(atom.get_fock(dm=density), atom.get_ovlp())
        change = atom.make_rdm1(orbitals, atom.get_occ(levels, orbitals)) - density
        if abs(change).max() < 1e-8:
            return molecule, density
        density = density + 0.15 * change
    raise RuntimeError(f"{symbol} does not converge")


if __name__ == "__main__":
    cases = []
    for symbol, basis, form in CASES:
        molecule, density = solve(symbol, basis)
        if form == "cartesian":
            density = molecule.cart2sph_coeff() @ density @ molecule.cart2sph_coeff().T
        lines = [f"{i} {j} {density[i, j]:.8f}" for i, j in np.argwhere(abs(np.triu(density)) > 1e-8)]
        cases.append("\n".join([f"{symbol} {basis} {form}", *lines]))
    (Path(__file__).parent / "atoms.txt").write_text("\n\n".join(cases) + "\n")
    f_in_core = bse.get_basis("lcecp-1-svp", elements=["Ce", "Tb"], fmt="nwchem", header=False)
    (Path(__file__).parent / "f_in_core.nw").write_text(f_in_core)
