"""Writes libxc.txt: Libxc's energies and derivatives at points of real densities. Needs PySCF.

A line "points SPINS" heads rows of rho, sigma and tau in Libxc's order. A line "functional NAME" heads one row
for each of those points and each order 0, 1, 2: how far Libxc's values move when its inputs move by 2 ulp, then
the values. Second derivatives are the upper triangle by rows. Derivatives by an empty spin are written as nan.
"""

import itertools
from pathlib import Path

import numpy as np
from pyscf import dft, gto, scf
from pyscf.dft import libxc

FUNCTIONALS = {
    "svwn5": "LDA_X,LDA_C_VWN",
    "svwn-rpa": "LDA_X,LDA_C_VWN_RPA",
    "pbe": "GGA_X_PBE,GGA_C_PBE",
    "pbe0": "HYB_GGA_XC_PBEH",
    "blyp": "GGA_X_B88,GGA_C_LYP",
    "b3lyp": "HYB_GGA_XC_B3LYP",
    "scan": "MGGA_X_SCAN,MGGA_C_SCAN",
    "r2scan": "MGGA_X_R2SCAN,MGGA_C_R2SCAN",
}
# How many of rho, sigma and tau there are, and which variables involve the beta spin.
SIZES = {1: (1, 1, 1), 2: (2, 3, 2)}
BETA = [1, 3, 4, 6]


def sample(atoms, unpaired, points):
    """[point][spin][rho, x, y, z, tau] of a Hartree-Fock density, at points in bohr."""
    molecule = gto.M(atom=atoms, basis="def2-svp", unit="bohr", spin=unpaired, verbose=0)
    matrices = scf.UHF(molecule).run().make_rdm1()
    functions = dft.numint.eval_ao(molecule, np.array(points, float), deriv=1)
    spins = [dft.numint.eval_rho(molecule, functions, m, xctype="MGGA", with_lapl=False) for m in matrices]
    return np.array(spins).transpose(2, 0, 1)


def invariants(point):
    pairs = itertools.combinations_with_replacement(point[:, 1:4], 2)
    return [*point[:, 0], *(a @ b for a, b in pairs), *point[:, 4]]


def evaluate(code, point):
    """The energy per volume, its gradient and its Hessian's upper triangle."""
    kinds = 1 + ["LDA", "GGA", "MGGA"].index(libxc.xc_type(code))
    rows = point[:, : (1, 4, 5)[kinds - 1], None]
    spin = len(point) - 1
    flat = libxc.eval_xc1(code, rows if spin else rows[0], spin, deriv=2)[:, 0]
    sizes = SIZES[len(point)][:kinds]
    count, starts = sum(sizes), np.cumsum([0, *sizes])
    # PySCF lists Libxc's blocks (rho-rho, rho-sigma, ...) in the order of the upper triangle.
    hessian = np.zeros((count, count))
    hessian[np.triu_indices(count)] = flat[1 + count :]
    gradient = flat[1 : 1 + count].copy()
    if spin and point[1, 0] == 0:
        empty = [index for index in BETA if index < starts[-1]]
        gradient[empty] = hessian[empty, :] = hessian[:, empty] = np.nan
    return [np.array([flat[0] * point[:, 0].sum()]), gradient, hessian[np.triu_indices(count)]]


def reference_rows(code, point, random):
    exact = evaluate(code, point)
    nudges = [1 + 2 * np.finfo(float).eps * random.choice([-1, 1], point.shape) for _ in range(16)]
    moved = [evaluate(code, point * nudge) for nudge in nudges]
    for order, values in enumerate(exact):
        noise = max(np.nanmax(abs(other[order] - values)) for other in moved)
        yield f"{noise:.1e} " + " ".join(f"{value:.12g}" for value in values)


def main():
    # Core, valence, bond and tail, then the space between two molecules, where alpha is large.
    line = [[0.01, 0, 0.02], [0.2, 0.1, -0.2], [0.1, 0.3, 1.1], [1.0, -0.8, -0.7], [2, 2, 1], [3, 2, -3]]
    water = sample("O 0 0 0; H 0 0 1.81; H 1.75 0 -0.45", 0, line)
    between = sample("Ne 0 0 0; Ne 0 0 5.5", 0, [[0.02, 0, 2.74], [0.8, 0, 2.3]])
    oxygen = sample("O 0 0 0; O 0 0 2.28", 2, line)
    lithium = sample("Li 0 0 0", 1, [[1.5, 0.5, 0.3], [3, 2, 1]])
    empty = sample("H 0 0 0; H 0 0 2.5", 2, [[0.1, 0, 0.2], [2, 3, -1]])
    # Either side of the components' density thresholds, by scaling the last point of water.
    faint = [water[-1] * density / water[-1, :, 0].sum() for density in (5e-16, 1.5e-15, 5e-15, 5e-13, 5e-12)]
    # Below the von Weizsaecker bound, which an indefinite density matrix can reach.
    bounded = [point * [1, 1, 1, 1, 0.3] for point in (water[1], oxygen[4])]
    closed = [point.sum(0, keepdims=True) for point in [*water, *between, *faint, bounded[0]]]
    opened = [*oxygen, *lithium, *empty, faint[3], bounded[1]]

    random = np.random.default_rng(1)
    lines = [f"# Libxc {libxc.__version__}; written by generate.py, which describes the format."]
    for points in (closed, opened):
        lines.append(f"points {len(points[0])}")
        lines += [" ".join(repr(float(value)) for value in invariants(point)) for point in points]
        for name, code in FUNCTIONALS.items():
            lines.append(f"functional {name}")
            lines += [row for point in points for row in reference_rows(code, point, random)]
    Path(__file__).with_name("libxc.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
