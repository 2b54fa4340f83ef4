"""Writes pyscf_grids.txt: what PySCF makes of its own grids, as sums that every point and weight enters."""

from pathlib import Path

import numpy as np
import pyscf
from pyscf.data.elements import ELEMENTS
from pyscf.dft import gen_grid, radi
from pyscf.grad.rks import grids_response_becke

ATOMS = [
    ("Fe", 0.1, 0.2, -0.1),
    ("C", 3.4, 0.6, 0.5),
    ("H", 4.6, 2.2, 0.9),
    ("Cl", -1.1, -3.7, 1.4),
    ("I", -2.2, 2.9, -3.3),
    ("ghost-O", 4.1, -3.0, -2.6),
]
CHOICES = {
    "radi_method": {"treutler-ahlrichs": radi.treutler, "becke": radi.becke},
    "prune": {"nwchem": gen_grid.nwchem_prune, "none": None},
    "becke_scheme": {"ssf": gen_grid.stratmann, "becke": gen_grid.original_becke, "lko": gen_grid.becke_lko},
    "radii_adjust": {
        "none": None,
        "becke": radi.becke_atomic_radii_adjust,
        "treutler": radi.treutler_atomic_radii_adjust,
    },
}


def molecule_of(atoms):
    return pyscf.M(atom=atoms, unit="bohr", spin=None, basis={"default": [[0, [1.0, 1.0]]]}, verbose=0)


def integrand(offsets):
    return np.cos(offsets @ [1.3, -2.1, 1.7] + 0.4) * np.exp(-0.7 * np.linalg.norm(offsets, axis=1))


def grids_of(molecule, level, *names):
    grids = gen_grid.Grids(molecule)
    grids.level = level
    for (attribute, values), name in zip(CHOICES.items(), names):
        setattr(grids, attribute, values[name])
    return grids.build()


def sums(grids):
    """For each atom, the weighted sum of the integrand over its points."""
    for atom, centre in enumerate(grids.mol.atom_coords()):
        own = grids.atm_idx == atom
        yield grids.weights[own] @ integrand(grids.coords[own] - centre)


def gradient(grids):
    """Nothing for LKO, whose derivatives PySCF gives as NaN."""
    if grids.becke_scheme is gen_grid.becke_lko:
        return []
    parts = zip(grids.mol.atom_coords(), grids_response_becke(grids), strict=True)
    return sum(slopes @ integrand(places - centre) for centre, (places, _, slopes) in parts).ravel()


def line(*words):
    return " ".join(f"{word:.14g}" if isinstance(word, float) else str(word) for word in words)


molecule = molecule_of(ATOMS)
lines = [f"# PySCF {pyscf.__version__}, in bohr. Written by pyscf_grids.py."]
lines += [line("atom", *atom) for atom in ATOMS]
lines += [line("preset", f"pyscf-{level}", *sums(grids_of(molecule, level))) for level in range(10)]
# PySCF's weight derivatives take a ghost's radius from its charge of 0, unlike its weights.
molecule = molecule_of([(symbol.removeprefix("ghost-"), *place) for symbol, *place in ATOMS])
for scheme in CHOICES["becke_scheme"]:
    for adjustment in CHOICES["radii_adjust"]:
        radial = "becke" if adjustment == "becke" else "treutler-ahlrichs"
        names = (radial, "none" if adjustment == "none" else "nwchem", scheme, adjustment)
        grids = grids_of(molecule, 1, *names)
        lines.append(line("scheme", *names, *sums(grids), *gradient(grids)))
# PySCF has no Treutler-Ahlrichs rule after lawrencium.
for number, symbol in enumerate(ELEMENTS[1:119], start=1):
    for radial in ["becke", "treutler-ahlrichs"][: 2 if number <= 103 else 1]:
        grids = grids_of(molecule_of([(symbol, 0, 0, 0)]), 1 + number % 4, radial)
        lines.append(line("element", symbol, f"pyscf-{grids.level}", radial, sum(grids.atm_idx == 0), *sums(grids)))
Path(__file__).with_suffix(".txt").write_text("\n".join(lines) + "\n")
