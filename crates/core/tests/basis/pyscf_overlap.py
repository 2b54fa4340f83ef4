"""Writes pyscf_overlap.txt: PySCF's overlap matrix times a vector, with shells that are not sorted by l."""

from pathlib import Path

import numpy as np
import pyscf
from pyscf.tools import molden

# As in main.rs: each atom's position in bohr and its angular momenta.
ATOMS = [((0.1, 0.2, -0.3), [2, 0, 1, 0, 4, 1]), ((1.1, -0.7, 0.6), [3, 0, 2]), ((-1.5, 2.4, 3.0), [6, 1, 5])]


def molecule(atoms: list, cartesian: bool) -> pyscf.gto.Mole:
    """A centre for each shell, because PySCF sorts those of one centre."""
    shells = [(position, l) for position, momenta in atoms for l in momenta]
    return pyscf.M(
        atom=[(f"ghost-H{k}", position) for k, (position, _) in enumerate(shells)],
        basis={
            f"ghost-H{k}": [[l, (2.0 + k, 0.4), (0.3 + 0.05 * k, 0.7)]] for k, (_, l) in enumerate(shells)
        },
        unit="bohr",
        cart=cartesian,
    )


def row(name: str, overlap: np.ndarray) -> str:
    return " ".join([name, *(f"{value:.14g}" for value in overlap @ np.cos(np.arange(len(overlap))))])


lines = [f"# PySCF {pyscf.__version__}: S times cos(0), cos(1), ... Molden's order stops at g: two atoms."]
for form in ("spherical", "cartesian"):
    lines.append(row(f"pyscf-{form}", molecule(ATOMS, form == "cartesian").intor("int1e_ovlp")))
    pair = molecule(ATOMS[:2], form == "cartesian")
    order = molden.order_ao_index(pair)
    overlap = pair.intor("int1e_ovlp")[np.ix_(order, order)]
    norms = np.sqrt(overlap.diagonal())
    lines.append(row(f"molden-{form}", overlap / np.outer(norms, norms)))
Path(__file__).with_name("pyscf_overlap.txt").write_text("\n".join(lines) + "\n")
