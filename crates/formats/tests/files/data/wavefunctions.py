"""Writes one made-up wavefunction as several programs would, and densities.txt with PySCF's density for each.

PySCF writes the two standard Molden files. The others change its numbers as each program is known to.
"""

import io
import re
from math import prod
from pathlib import Path

import numpy as np
from pyscf import gto
from pyscf.tools import molden

HERE = Path(__file__).parent
OCCUPATIONS = [2, 2, 1, 0]
SHELLS = [[l, (1.9 + l, 0.4), (0.6, 0.7)] for l in range(5)]
GAUSSIAN_G = "zzzz yzzz yyzz yyyz yyyy xzzz xyzz xyyz xyyy xxzz xxyz xxyy xxxz xxxy xxxx"


def system(cartesian: bool) -> tuple[gto.Mole, np.ndarray]:
    """A molecule with no symmetry, and random orthonormal orbitals."""
    atoms, basis = "Be 0.1 0.2 -0.3; H 0.9 -0.7 1.1", {"Be": SHELLS, "H": SHELLS[:2]}
    molecule = gto.M(atom=atoms, basis=basis, unit="bohr", spin=1, cart=cartesian)
    vectors = np.random.default_rng(1).normal(size=(molecule.nao, len(OCCUPATIONS)))
    factor = np.linalg.cholesky(vectors.T @ molecule.intor("int1e_ovlp") @ vectors)
    return molecule, vectors @ np.linalg.inv(factor).T


def molden_text(molecule: gto.Mole, orbitals: np.ndarray) -> str:
    stream = io.StringIO()
    molden.header(molecule, stream)
    molden.orbital_coeff(molecule, stream, orbitals, occ=OCCUPATIONS)
    return re.sub(" +", " ", stream.getvalue())


def odd_product(power: int) -> int:
    return prod(range(1, 2 * power, 2))


def cartesian_norms(molecule: gto.Mole, program: str) -> np.ndarray:
    """The norm of each of the program's functions."""
    norms = []
    for *_, label in molecule.ao_labels(fmt=False):
        own, axial = prod(odd_product(label.count(axis)) for axis in "xyz"), odd_product(len(label))
        norms.append({"psi4": own / axial, "turbomole": axial, "cfour": own}[program] ** 0.5)
    return np.array(norms)[:, None]


def orca_text(molecule: gto.Mole, orbitals: np.ndarray) -> str:
    """The primitives' norms go into the coefficients, and functions of m = 3 and 4 change sign."""
    signs = [-1 if label[-1][-1:] in ("3", "4") else 1 for label in molecule.ao_labels(fmt=False)]
    text = molden_text(molecule, orbitals * np.array(signs)[:, None])
    for shell in range(5):
        for exponent, value in zip(molecule.bas_exp(shell), molecule.bas_ctr_coeff(shell)[:, 0]):
            norm = (
                (2 * exponent / np.pi) ** 0.75 * (4 * exponent) ** (shell / 2) / (3**0.5 if shell == 4 else 1)
            )
            text = text.replace(f" {exponent:.14g} {value:.14g}\n", f" {exponent:.14g} {value * norm:.14g}\n")
    return text


def record(name: str, values: list) -> str:
    is_real = isinstance(values[0], float)
    fields, width = [f"{value:16.8E}" if is_real else f"{value:12}" for value in values], 5 if is_real else 6
    rows = ["".join(fields[start : start + width]) + "\n" for start in range(0, len(fields), width)]
    return f"{name:43}{'R' if is_real else 'I'}   N={len(values):12}\n" + "".join(rows)


def fchk_text(molecule: gto.Mole, orbitals: np.ndarray) -> str:
    order, labels = molden.order_ao_index(molecule), molecule.ao_labels(fmt=False)
    if molecule.cart:
        order[20:35] = [[label[-1] for label in labels].index(wanted) for wanted in GAUSSIAN_G.split()]
    orbitals = (orbitals * molecule.intor("int1e_ovlp").diagonal()[:, None] ** 0.5)[order]
    shells = range(molecule.nbas)
    momenta = [int(molecule.bas_angular(shell)) for shell in shells]
    arrays = {
        "Atomic numbers": [4, 1],
        "Nuclear charges": [4.0, 1.0],
        "Current cartesian coordinates": list(molecule.atom_coords().flat),
        "Shell types": [l if molecule.cart or l < 2 else -l for l in momenta],
        "Number of primitives per shell": [2 for _ in shells],
        "Shell to atom map": [int(molecule.bas_atom(shell)) + 1 for shell in shells],
        "Primitive exponents": [value for shell in shells for value in molecule.bas_exp(shell)],
        "Contraction coefficients": [
            value for shell in shells for value in molecule.bas_ctr_coeff(shell).flat
        ],
        "Alpha MO coefficients": list(orbitals.T.flat),
    }
    if not molecule.cart:
        arrays["Total SCF Density"] = list(
            (orbitals * OCCUPATIONS @ orbitals.T)[np.tril_indices(molecule.nao)]
        )
    counts = [
        f"{f'Number of {spin} electrons':43}I{count:17}\n" for spin, count in (("alpha", 3), ("beta", 2))
    ]
    return "made up\nSP        ROHF\n" + "".join(counts) + "".join(record(*item) for item in arrays.items())


lines = ["# Each density matrix times cos(0), cos(1), ..., alpha and then beta, in PySCF's order."]
for form in ("spherical", "cartesian"):
    molecule, orbitals = system(form == "cartesian")
    texts = {f"{form}.molden": molden_text(molecule, orbitals), f"{form}.fchk": fchk_text(molecule, orbitals)}
    for program in ("psi4", "turbomole", "cfour") if molecule.cart else ():
        texts[f"{program}.molden"] = molden_text(molecule, orbitals / cartesian_norms(molecule, program))
    if not molecule.cart:
        texts["orca.molden"] = orca_text(molecule, orbitals)
    for name, text in texts.items():
        (HERE / name).write_text(text)
    products = [
        orbitals[:, :count] @ orbitals[:, :count].T @ np.cos(np.arange(molecule.nao)) for count in (3, 2)
    ]
    lines.append(" ".join([form, *(f"{value:.10g}" for value in np.concatenate(products))]))
(HERE / "densities.txt").write_text("\n".join(lines) + "\n")
