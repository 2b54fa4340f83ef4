"""Writes integrals.txt: PySCF's integrals for water in 6-31G, and its converged B3LYP energy."""

from pathlib import Path

import numpy as np
from pyscf import dft, gto

HERE = Path(__file__).resolve().parent

mol = gto.M(atom=str(HERE.parents[1] / "molecules" / "water.xyz"), basis="6-31g", verbose=0)
solver = dft.RKS(mol, xc="HYB_GGA_XC_B3LYP").set(conv_tol=1e-12, small_rho_cutoff=0).run()
assert solver.converged

lines = [f"energy {solver.e_tot:.12f}", f"nuclei {mol.energy_nuc():.14g}"]
arrays = {"s": mol.intor("int1e_ovlp"), "h": solver.get_hcore(), "v": mol.intor("int2e")}
for name, array in arrays.items():
    for index, value in np.ndenumerate(array):
        is_first_of_its_kind = index[0] >= index[1] and index[-2] >= index[-1] and index[:2] >= index[-2:]
        if is_first_of_its_kind and abs(value) > 1e-14:
            lines.append(f"{name} {' '.join(map(str, index))} {value:.14g}")
(HERE / "integrals.txt").write_text("\n".join(lines) + "\n")
