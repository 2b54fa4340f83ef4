"""Writes pyscf_weights.txt: PySCF's SSF and Becke weights for a small unpruned Mura-Knowles grid."""

from pathlib import Path

import numpy as np
import pyscf
from pyscf.dft import LebedevGrid, gen_grid

ATOMS = [("O", 0.1, 0.2, -0.1), ("H", 1.5, 1.2, 0.3), ("Li", -2.7, 0.9, 0.8), ("Cl", 0.6, -3.1, 1.4)]
SHELLS, POINTS = 8, 14


def atomic_grid(symbol):
    """PySCF's own Mura-Knowles rule has other nodes and scales, so the radial part is made here."""
    scale = 7 if symbol == "Li" else 5
    x = np.arange(1, SHELLS + 1) / (SHELLS + 1)
    radii = -scale * np.log(1 - x**3)
    volumes = 4 * np.pi * radii**2 * 3 * scale * x**2 / (1 - x**3) / (SHELLS + 1)
    sphere = LebedevGrid.MakeAngularGrid(POINTS)
    return np.kron(radii[:, None], sphere[:, :3]), np.kron(volumes, sphere[:, 3])


molecule = pyscf.M(atom=ATOMS, unit="bohr", spin=None)
grids = {symbol: atomic_grid(symbol) for symbol, *_ in ATOMS}
positions, ssf = gen_grid.get_partition(molecule, grids, becke_scheme=gen_grid.stratmann)
_, becke = gen_grid.get_partition(molecule, grids, becke_scheme=gen_grid.original_becke)

lines = [
    f"# PySCF {pyscf.__version__}, {SHELLS}x{POINTS}, in bohr. Atoms, then x y z ssf_weight becke_weight."
]
lines += [" ".join(map(str, atom)) for atom in ATOMS] + [""]
for (x, y, z), first, second in zip(positions, ssf, becke):
    lines.append(f"{x:.8f} {y:.8f} {z:.8f} {first:.14g} {second:.14g}")
Path(__file__).with_name("pyscf_weights.txt").write_text("\n".join(lines) + "\n")
