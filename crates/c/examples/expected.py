"""Writes expected.txt: PySCF's values for what water.c and water.f90 print."""

from pathlib import Path

import numpy as np
from pyscf import dft, gto
from pyscf.grad.rks import get_vxc_full_response

HERE = Path(__file__).resolve().parent
ATOMS = [("O", (0, 0, 0.2)), ("H", (0, 1.4, -0.9)), ("H", (0.1, -1.5, -0.9))]
ORBITALS = [
    [0.99, 0.03, 0, 0, 0, -0.01, -0.01],
    [-0.23, 0.83, 0, 0, -0.13, 0.16, 0.15],
    [0, 0, 0, 0.61, 0, 0.45, -0.44],
    [-0.10, 0.54, 0, 0, 0.78, -0.28, -0.28],
    [0, 0, 1, 0, 0, 0, 0],
]
B3LYP = "HYB_GGA_XC_B3LYP"

mol = gto.M(atom=ATOMS, unit="bohr", basis="sto-3g")
grids = dft.Grids(mol).set(level=3, prune=None).build()
numint, density = dft.numint.NumInt(), 2 * np.transpose(ORBITALS) @ ORBITALS
electrons, exc, vxc = numint.nr_rks(mol, grids, B3LYP, density)
grid_response, by_function = get_vxc_full_response(numint, mol, grids, B3LYP, density)
functions = slice(*mol.aoslice_by_atom()[1, 2:])
trial = np.zeros_like(density)
trial[3, 5] = trial[5, 3] = 0.5
values = {
    "exact-exchange": numint.hybrid_coeff(B3LYP),
    "electrons": electrons,
    "exc": exc,
    "vxc": vxc[3, 5],
    "gradient": grid_response[1, 2] + 2 * np.sum(by_function[2, functions] * density[functions]),
    "kernel": numint.nr_rks_fxc(mol, grids, B3LYP, density, trial, hermi=1)[3, 5],
    "x-alpha": 1.5 * 0.7 * numint.nr_rks(mol, grids, "LDA_X", density)[1],
}
(HERE / "expected.txt").write_text("".join(f"{name} {value:.12f}\n" for name, value in values.items()))
