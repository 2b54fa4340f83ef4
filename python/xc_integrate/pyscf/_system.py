"""PySCF's molecules, bases and density matrices in the library's terms."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pyscf import gto

from .. import Basis, Molecule, Orbitals, Shell

Array: TypeAlias = NDArray[np.float64]


class Unsupported(Exception):
    """The library cannot do this exactly as PySCF means it. The message says why."""


def fingerprint(mol: gto.Mole) -> tuple[bool, bytes, bytes, bytes]:
    """Changes with the geometry or the basis. The head of `_env` holds passing settings, such as omega."""
    return mol.cart, mol._atm.tobytes(), mol._bas.tobytes(), mol._env[gto.PTR_ENV_START :].tobytes()


def molecule_of(mol: gto.Mole) -> Molecule:
    """Only the positions count, as PySCF chooses the points and the radii. Ghosts may lie on one another."""
    return Molecule([1] * mol.natm, mol.atom_coords(), ghosts=range(mol.natm))


def basis_of(mol: gto.Mole) -> Basis:
    if np.any(np.diff(mol._bas[:, gto.ATOM_OF]) < 0):
        raise Unsupported("the shells are not listed atom by atom")
    shells: list[list[Shell]] = [[] for _ in range(mol.natm)]
    known: dict[bytes, list[Shell]] = {}
    for index, row in enumerate(mol._bas):
        key = row[gto.ANG_OF :].tobytes()
        if key not in known:
            known[key] = _contractions(mol, index)
        shells[row[gto.ATOM_OF]] += known[key]
    return Basis(shells)


def _contractions(mol: gto.Mole, index: int) -> list[Shell]:
    momentum, exponents, columns = mol.bas_angular(index), mol.bas_exp(index), mol.bas_ctr_coeff(index).T
    ratios = 2 * np.sqrt(np.outer(exponents, exponents)) / np.add.outer(exponents, exponents)
    norms = np.einsum("cp,pq,cq->c", columns, ratios ** (momentum + 1.5), columns)
    if np.any(abs(norms - 1) > 1e-11):
        raise Unsupported("the contractions are not normalised")
    try:
        return [Shell(momentum, exponents, column, cartesian=mol.cart) for column in columns]
    except ValueError as error:
        raise Unsupported(str(error)) from error


def real_part(matrices: Any, hermi: int) -> Array:
    """The imaginary part of a Hermitian matrix gives no density."""
    if np.iscomplexobj(matrices) and hermi != 1:
        raise Unsupported("the matrices are complex and not Hermitian")
    return np.asarray(matrices).real


def densities(dms: Any, hermi: int) -> list[Array] | list[Orbitals]:
    """Each of one matrix or a stack. As in PySCF, orbitals that tag a matrix override its elements."""
    matrices = real_part(dms, hermi)
    coefficients: Any = getattr(dms, "mo_coeff", None)
    if matrices.ndim == 2 and np.ndim(coefficients) == 2 and np.isrealobj(coefficients):
        return [Orbitals(dms.mo_coeff, dms.mo_occ)]
    return list(matrices.reshape(-1, *matrices.shape[-2:]))
