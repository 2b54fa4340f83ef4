"""Times GauXC and PySCF on the problems of `xc-integrate bench`, and prints CSV rows for `xc-integrate report`.

usage: times.py LIBRARY FOLDER PLATFORM    LIBRARY is gauxc.cpp, built; FOLDER has bench.csv and its arrays.
A run counts only if its Vxc is within the problem's tolerance. GauXC gets the loosest screening that is, and
PySCF gets the orbitals and GauXC's points. The shapes of GauXC's tasks go to FOLDER, for cublas_baseline.py.
"""

import csv
import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pyscf
from numpy.typing import NDArray

Array = NDArray[np.float64]
Build = Callable[[], Array]

ROOT = Path(__file__).parents[2]
TOLERANCE_HARTREE = 1e-9
DOUBLES = ctypes.POINTER(ctypes.c_double)


def load(name: str, basis: str) -> Any:
    text = (ROOT / f"basis-sets/data/{basis.lower()}.nw").read_text().partition("\nEND")[0]
    shells = {block.partition(":")[0]: pyscf.gto.parse("#" + block) for block in text.split("\n# ")[1:]}
    return pyscf.M(atom=str(ROOT / f"molecules/{name}.xyz"), basis=shells, verbose=0)


def pointer(values: Array) -> Any:
    return np.ascontiguousarray(values).ctypes.data_as(DOUBLES)


def set_up_gauxc(gauxc: Any, molecule: Any, functional: str, screening: float) -> list[tuple[int, Array]]:
    """Gives each task's number of functions, and its points as rows of x, y, z and weight."""
    gauxc.clear()
    for atom, number in enumerate(molecule.atom_charges()):
        gauxc.add_atom(int(number), pointer(molecule.atom_coord(atom)))
        for shell in molecule.atom_shell_ids(atom):
            exponents, degree = molecule.bas_exp(shell), int(molecule.bas_angular(shell))
            for coefficients in molecule.bas_ctr_coeff(shell).T:
                gauxc.add_shell(degree, len(exponents), pointer(exponents), pointer(coefficients))
    tasks = []

    def take_task(points: int, functions: int, positions: Any, weights: Any) -> None:
        columns = np.ctypeslib.as_array(positions, (points, 3)), np.ctypeslib.as_array(weights, (points, 1))
        tasks.append((functions, np.hstack(columns)))

    callback = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_int, DOUBLES, DOUBLES)(take_task)
    gauxc.set_up(functional.upper().encode(), ctypes.c_double(screening), callback)
    return tasks


def gauxc_build(gauxc: Any, density: Array) -> Build:
    alpha, vxc = density / 2, np.empty(density.shape)

    def build() -> Array:
        gauxc.build(pointer(alpha), pointer(vxc))
        return vxc

    return build


def pyscf_build(molecule: Any, functional: str, density: Array, points: Array) -> Build:
    points = points[points[:, 3] != 0]
    points = points[pyscf.dft.gen_grid.arg_group_grids(molecule, points[:, :3])]
    points = np.pad(points, [(0, -len(points) % 8), (0, 0)])
    grid = pyscf.dft.Grids(molecule)
    grid.coords, grid.weights = points[:, :3].copy(), points[:, 3].copy()
    grid.non0tab = grid.screen_index = grid.make_mask(molecule, grid.coords)
    sizes, vectors = (part[..., -molecule.nelec[0] :] for part in np.linalg.eigh(density))
    tagged = pyscf.lib.tag_array(density, mo_coeff=vectors, mo_occ=sizes)
    return lambda: pyscf.dft.numint.NumInt().nr_rks(molecule, grid, functional, tagged)[2]


def fastest_seconds(build: Build, exact: Array) -> float | None:
    times = []
    for _ in range(2):
        start = perf_counter()
        vxc = build()
        times.append(perf_counter() - start)
        if np.abs(vxc - exact).max() > TOLERANCE_HARTREE:
            return None
    return min(times)


def main() -> None:
    gauxc, folder, platform = ctypes.CDLL(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
    csv.field_size_limit(sys.maxsize)
    rows = csv.DictReader((folder / "bench.csv").read_text().splitlines())
    table = csv.writer(sys.stdout, lineterminator="\n")
    for problem in dict.fromkeys(row["problem"] for row in rows):
        name, basis, functional = problem.replace("/", " ").split()[:3]
        molecule = load(name, basis)
        density, exact = (np.load(folder / f"{name}-{array}.npy") for array in ("density", "vxc"))
        for screening in (1e-8, 1e-9, 1e-10, 1e-11):
            tasks = set_up_gauxc(gauxc, molecule, functional, screening)
            if seconds := fastest_seconds(gauxc_build(gauxc, density), exact):
                break
        np.savetxt(folder / f"{name}-tasks.txt", [(len(points), count) for count, points in tasks], fmt="%d")
        build = pyscf_build(molecule, functional, density, np.vstack([points for _, points in tasks]))
        for application, fom in [("GauXC", seconds), ("PySCF", fastest_seconds(build, exact))]:
            table.writerow([problem, platform, application, f"{fom:.4g}" if fom else ""])


if __name__ == "__main__":
    main()
