"""Writes presets.txt: PySCF's PBE energies on its grids of level 0 to 9, for a density that a formula gives."""

from pathlib import Path

import numpy as np
import pyscf
from pyscf import dft

HERE = Path(__file__).parent
BLOCKS = (HERE.parents[1] / "basis-sets/data/def2-svp.nw").read_text().partition("\nEND")[0].split("\n# ")
BASIS = {block.partition(":")[0]: pyscf.gto.parse("#" + block) for block in BLOCKS[1:]}
MOLECULES = [
    "C 0.1 0 0; Cl 3.3 0.2 0.1; H -0.7 1.9 0; H -0.6 -1 1.7; H -0.7 -0.9 -1.7",
    "Fe 0 0.1 0; Cl 4.1 0 0.3; C -2 2.8 0.4",
    "I 0 0 0.2; H 0.3 0.1 3.2; @C 4.5 1 3.9",
]

lines = [f"# PySCF {pyscf.__version__}: atoms in bohr | Exc at each level. Written by presets.py."]
for atoms in MOLECULES:
    molecule = pyscf.M(atom=atoms.replace("@", "ghost-"), unit="bohr", basis=BASIS, spin=None, verbose=0)
    orbitals = 0.2 * np.cos(np.outer(range(molecule.nao), range(1, 13)))
    energies = []
    for level in range(10):
        grids = dft.Grids(molecule).set(level=level).build()
        energies.append(dft.numint.NumInt().nr_rks(molecule, grids, "pbe", orbitals @ orbitals.T)[1])
    lines.append(f"{atoms} | " + " ".join(f"{energy:.12f}" for energy in energies))
(HERE / "presets.txt").write_text("\n".join(lines) + "\n")
