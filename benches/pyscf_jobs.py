"""Times whole PySCF jobs, density-fitted and with default grids, with and without the drop-in.

python benches/pyscf_jobs.py molecules/vitamin-c.xyz scf gradient tddft kernel
"""

import argparse
import functools
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numpy as np
import pyscf

from xc_integrate.pyscf import accelerate

# For each line of the table: the seconds, and the numbers that both ways should give.
Rows = dict[str, tuple[float, Any]]


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = perf_counter()
    result = call()
    return perf_counter() - start, result


def scf(mf: Any) -> Rows:
    """The XC time has all of the set-up in it: the grid and, in the first build, our plan."""
    xc_seconds = []

    def counted(method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        seconds, result = timed(lambda: method(*args, **kwargs))
        xc_seconds.append(seconds)
        return result

    mf._numint.nr_rks = functools.partial(counted, mf._numint.nr_rks)
    mf._numint.nr_nlc_vxc = functools.partial(counted, mf._numint.nr_nlc_vxc)
    seconds, energy = timed(lambda: counted(mf.initialize_grids).kernel())
    print(f"SCF: {energy:.10f} hartree after {mf.cycles} cycles; converged: {mf.converged}")
    return {"SCF": (seconds, energy), "XC in the SCF": (sum(xc_seconds), mf.scf_summary["exc"])}


def gradient(mf: Any) -> Rows:
    return {"gradient": timed(mf.Gradients().kernel)}


def grid_response(mf: Any) -> Rows:
    return {"gradient with grid response": timed(mf.Gradients().set(grid_response=True).kernel)}


def tddft(mf: Any) -> Rows:
    return {"TDDFT, 5 singlets": timed(lambda: mf.TDDFT().run(nstates=5).e)}


def kernel(mf: Any) -> Rows:
    """Transition densities, as in TDDFT. The time has the ground state's kernel in it."""
    occupied, virtual = mf.mo_coeff[:, mf.mo_occ > 0], mf.mo_coeff[:, mf.mo_occ == 0]
    amplitudes = np.random.default_rng(0).normal(size=(10, virtual.shape[1], occupied.shape[1]))
    trials = virtual @ (amplitudes / np.linalg.norm(amplitudes[0])) @ occupied.T
    arguments = mf.mol, mf.grids, mf.xc, mf.make_rdm1(), trials
    return {"10 trial matrices": timed(lambda: mf._numint.nr_rks_fxc(*arguments))}


def vv10(mf: Any) -> Rows:
    arguments = mf.mol, mf.nlcgrids.build(with_non0tab=True), "wb97m-v", mf.make_rdm1()
    return {"a VV10 build": timed(lambda: mf._numint.nr_nlc_vxc(*arguments)[2])}


JOBS = {job.__name__: job for job in (scf, gradient, grid_response, tddft, kernel, vv10)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("molecule", help="an XYZ file")
    parser.add_argument("jobs", nargs="+", choices=JOBS)
    parser.add_argument("--basis", default="def2-svp")
    parser.add_argument("--functional", default="b3lyp")
    parser.add_argument("--conv-tol", type=float, default=1e-9)
    parser.add_argument("--backend", default="auto")
    options = parser.parse_args()
    mol = pyscf.M(atom=options.molecule, basis=options.basis, verbose=0)
    print(
        f"{mol.natm} atoms, {mol.nao} functions; PySCF {pyscf.__version__}, {pyscf.lib.num_threads()} threads"
    )

    def make(is_ours: bool) -> Any:
        mf = mol.RKS(xc=options.functional, conv_tol=options.conv_tol).density_fit()
        return accelerate(mf, backend=options.backend) if is_ours else mf

    ours, stock = make(is_ours=True), make(is_ours=False)
    table = []
    for job in options.jobs:
        if job != "scf":
            # Both start from the same orbitals and fitted integrals, with their grids built.
            ours = ours if ours.converged else ours.run()
            shared = ("mo_energy", "mo_coeff", "mo_occ", "e_tot", "converged", "with_df")
            stock.set(**{name: getattr(ours, name) for name in shared}).initialize_grids()
        table.append((JOBS[job](ours), JOBS[job](stock)))
    print("| job | PySCF, s | with xc-integrate, s | speed-up | largest difference |")
    for our_rows, stock_rows in table:
        for name, (seconds, values) in our_rows.items():
            stock_seconds, stock_values = stock_rows[name]
            difference = np.abs(values - stock_values).max()
            print(
                f"| {name} | {stock_seconds:.3g} | {seconds:.3g} | {stock_seconds / seconds:.1f} | {difference:.0e} |"
            )


if __name__ == "__main__":
    main()
