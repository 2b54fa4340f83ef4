"""Prints polyalanine as an XYZ file, for benchmarks: n residues have 10 n + 3 atoms.

Backbone lengths and angles are those of Engh and Huber, Acta Cryst. A47, 392 (1991). Needs NumPy.
"""

import argparse

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

# The backbone's phi and psi, in degrees.
SHAPES = {"helix": (-57.0, -47.0), "strand": (-139.0, 135.0)}


def attach(first: Vector, second: Vector, third: Vector, length: float, angle: float, dihedral: float) -> Vector:
    """The atom bonded to the third of a chain, from a length in Angstrom and angles in degrees."""
    along = (third - second) / np.linalg.norm(third - second)
    normal = np.cross(second - first, along)
    normal /= np.linalg.norm(normal)
    bend, twist = np.radians([angle, dihedral])
    across = np.cos(twist) * np.cross(normal, along) + np.sin(twist) * normal
    return third + length * (np.sin(bend) * across - np.cos(bend) * along)


def polyalanine(residues: int, phi: float, psi: float) -> list[tuple[str, Vector]]:
    """A neutral chain of L-alanine, from its amino end to its acid end."""
    nitrogen, alpha = np.zeros(3), np.array([1.458, 0.0, 0.0])
    carbon = attach(np.array([0.0, 1.0, 0.0]), nitrogen, alpha, 1.525, 111.2, 0.0)
    atoms = [("H", attach(carbon, alpha, nitrogen, 1.01, 109.5, twist)) for twist in (60.0, 180.0)]
    for residue in range(1, residues + 1):
        beta = attach(carbon, nitrogen, alpha, 1.521, 110.4, -122.0)
        oxygen = attach(nitrogen, alpha, carbon, 1.231, 120.8, psi + 180.0)
        atoms += [("N", nitrogen), ("C", alpha), ("C", beta), ("C", carbon), ("O", oxygen)]
        atoms.append(("H", attach(carbon, nitrogen, alpha, 1.09, 108.5, 119.0)))
        atoms += [("H", attach(nitrogen, alpha, beta, 1.09, 109.5, twist)) for twist in (60.0, 180.0, -60.0)]
        nitrogen = attach(nitrogen, alpha, carbon, 1.329, 116.2, psi)
        if residue == residues:
            atoms += [("O", nitrogen), ("H", attach(alpha, carbon, nitrogen, 0.97, 107.0, 180.0))]
        else:
            atoms.append(("H", attach(alpha, carbon, nitrogen, 1.01, 119.5, 0.0)))
            alpha = attach(alpha, carbon, nitrogen, 1.458, 121.7, 180.0)
            carbon = attach(carbon, nitrogen, alpha, 1.525, 111.2, phi)
    return atoms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("residues", type=int)
    parser.add_argument("--shape", choices=SHAPES, default="helix", help="default: %(default)s")
    options = parser.parse_args()
    if not 1 <= options.residues <= 9999:
        parser.error("a chain has 1 to 9999 residues")
    atoms = polyalanine(options.residues, *SHAPES[options.shape])
    print(f"{len(atoms)}\npolyalanine, {options.residues} residues, {options.shape}, in Angstrom")
    for symbol, position in atoms:
        print(f"{symbol:2}" + "".join(f"{x:13.4f}" for x in position))


if __name__ == "__main__":
    main()
