"""Times every job through each interface, and in stock PySCF, on PySCF's default grid.

usage: interfaces.py MOLECULE.xyz,BASIS,FUNCTIONAL...
Needs the Python package, PySCF, and `cargo build --release -p xc-integrate -p xc-integrate-c`.
The command's times are those of the Rust library. VV10 is a whole build of the functional `vv10`.
"""

import ctypes
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pyscf
from numpy.typing import NDArray

import xc_integrate as xc
from xc_integrate.pyscf import accelerate

RELEASE = Path(__file__).parents[1] / "target/release"
GRID_LEVEL, VV10_LEVEL = 3, 0
JOBS = ["set-up", "Exc + Vxc", "gradient", "kernel", "VV10"]


@dataclass
class Case:
    path: str
    basis: str
    functional: str
    mol: Any
    density: NDArray[np.float64]


def make_case(text: str) -> Case:
    """The density fills the natural orbitals of superposed atoms, so it is dense and idempotent like an SCF's."""
    path, basis, functional = text.split(",")
    mol = pyscf.M(atom=path, basis=basis, spin=None, verbose=0)
    root = np.linalg.cholesky(mol.intor("int1e_ovlp"))
    natural = np.linalg.eigh(root.T @ pyscf.scf.hf.init_guess_by_minao(mol) @ root)[1][:, ::-1]
    orbitals = np.linalg.solve(root.T, natural)
    alpha, beta = (np.arange(mol.nao) < count for count in mol.nelec)
    if mol.spin:
        return Case(path, basis, functional, mol, pyscf.scf.uhf.make_rdm1([orbitals] * 2, 1.0 * np.array([alpha, beta])))
    return Case(path, basis, functional, mol, pyscf.scf.hf.make_rdm1(orbitals, 2.0 * alpha))


def fastest_seconds(job: Callable[[], object]) -> float:
    """Of up to three runs, within a second."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        start = perf_counter()
        job()
        times.append(perf_counter() - start)
    return min(times)


def through_command(case: Case) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        np.save(density := f"{folder}/density.npy", np.asarray(case.density))

        def run(*words: str) -> Any:
            grids = [f"--grid=pyscf-{GRID_LEVEL}", f"--vv10-grid=pyscf-{VV10_LEVEL}"]
            inputs = [case.path, "--basis", case.basis, "--spherical", "--density", density, *grids]
            output = subprocess.check_output([RELEASE / "xc-integrate", *inputs, "--repeat=3", "--json", *words])
            return json.loads(output)["seconds"]

        seconds = run("--functional", case.functional, "--gradient", "--trial", density, "--fxc", f"{folder}/f.npy")
        vv10 = run("--functional", "vv10")["evaluate"]
    return [*(seconds[key] for key in ("setup", "evaluate", "gradient", "kernel")), vv10]


def through_python(case: Case) -> list[float]:
    molecule, name, density = xc.Molecule.read(case.path), case.functional, case.density
    basis = xc.Basis.load(case.basis, molecule, cartesian=False)

    def set_up() -> xc.Integrator:
        return xc.Integrator(molecule, basis, grid=f"pyscf-{GRID_LEVEL}", vv10_grid=f"pyscf-{VV10_LEVEL}")

    own = set_up()
    jobs = [
        set_up,
        lambda: own.exc_vxc(name, density),
        lambda: own.gradient(name, density),
        lambda: own.contract(own.kernel(name, density), density),
        lambda: own.exc_vxc("vv10", density),
    ]
    return list(map(fastest_seconds, jobs))


def through_c(case: Case) -> list[float]:
    library, mol, result = ctypes.CDLL(str(RELEASE / "libxci.so")), case.mol, np.empty(case.density.shape)

    def call(name: str, *arguments: Any) -> None:
        pointers = [value.ctypes if isinstance(value, np.ndarray) else value for value in arguments]
        if getattr(library, f"xci_{name}")(*pointers):
            raise RuntimeError(f"xci_{name} failed")

    def make(name: str, *arguments: Any) -> ctypes.c_void_p:
        call(name, *arguments, ctypes.byref(handle := ctypes.c_void_p()))
        return handle

    def respond() -> None:
        call("kernel_contract", own, kernel := make("kernel_new", own, functional, density, 0), 1, case.density, result)
        library.xci_kernel_free(kernel)

    molecule = make("molecule_new", mol.natm, mol.atom_charges().astype(np.intc), mol.atom_coords(), None)
    settings = make("settings_new")
    system = molecule, make("basis_load", molecule, case.basis.encode(), 1), settings
    call("settings_set_grid", settings, b"pyscf-%d" % GRID_LEVEL, None, None, None, None)
    call("settings_set_vv10_grid", settings, b"pyscf-%d" % VV10_LEVEL)
    functional, vv10 = (make("functional_new", name.encode()) for name in (case.functional, "vv10"))
    density = make("density_from_matrices", mol.nao, case.density.ndim - 1, case.density)
    own, integrals = make("integrator_new", *system), np.empty(16)
    jobs = [
        lambda: library.xci_integrator_free(make("integrator_new", *system)),
        lambda: call("exc_vxc", own, functional, density, integrals, result),
        lambda: call("gradient", own, functional, density, 0, np.empty((mol.natm, 3))),
        respond,
        lambda: call("exc_vxc", own, vv10, density, integrals, result),
    ]
    return list(map(fastest_seconds, jobs))


def through_pyscf(case: Case, is_ours: bool) -> list[float]:
    """The gradient has grid response, and neither Coulomb nor exchange."""
    mol, name, density = case.mol, case.functional, case.density
    mf = accelerate(mol.KS(xc=name)) if is_ours else mol.KS(xc=name)
    mf.grids.level, mf.nlcgrids.level, numint = GRID_LEVEL, VV10_LEVEL, mf._numint
    mf.nlcgrids.build(with_non0tab=True)

    def set_up() -> None:
        mf.grids.build(with_non0tab=True)
        if is_ours:
            numint.integrators._entries.clear()
            numint.integrators.on(mol, mf.grids)

    def gradient() -> object:
        if is_ours:
            return xc.pyscf._gradients._xc_gradient(mf.Gradients().set(grid_response=True), density)
        stock = pyscf.grad.uks if mol.spin else pyscf.grad.rks
        return stock.get_vxc_full_response(numint, mol, mf.grids, name, density)

    build, respond = (numint.nr_uks, numint.nr_uks_fxc) if mol.spin else (numint.nr_rks, numint.nr_rks_fxc)
    total = density[0] + density[1] if mol.spin else density
    jobs = [
        set_up,
        lambda: build(mol, mf.grids, name, density),
        gradient,
        lambda: respond(mol, mf.grids, name, density, np.asarray(density), hermi=1),
        lambda: (build(mol, mf.grids, "vv10", density), numint.nr_nlc_vxc(mol, mf.nlcgrids, "vv10", total)),
    ]
    return list(map(fastest_seconds, jobs))


INTERFACES: dict[str, Callable[[Case], list[float]]] = {
    "command": through_command,
    "Python": through_python,
    "C": through_c,
    "drop-in": lambda case: through_pyscf(case, is_ours=True),
}


def main() -> None:
    print(f"{'seconds, and speed over PySCF':30}", *(f"{job:>15}" for job in JOBS))
    for case in map(make_case, sys.argv[1:]):
        stock = through_pyscf(case, is_ours=False)
        title = f"{Path(case.path).stem}/{case.basis} {case.functional}"
        print(f"{title:30}", *(f"{seconds:8.3f}       " for seconds in stock))
        for name, times_of in INTERFACES.items():
            cells = (f"{ours:8.3f} {theirs / ours:5.1f}x" for ours, theirs in zip(times_of(case), stock, strict=True))
            print(f"  {name:28}", *cells, flush=True)


if __name__ == "__main__":
    main()
