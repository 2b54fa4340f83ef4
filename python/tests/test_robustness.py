"""Bad input, threads and Ctrl-C."""

import _thread
import threading

import numpy as np
import pytest

import xc_integrate as xc

MOLECULE = xc.Molecule(["He", "He"], [[0, 0, 0], [0, 0, 3]], ghosts=[1])
BASIS = xc.Basis([[xc.Shell(0, [1.2, 0.3], [0.5, 0.5])], [xc.Shell(0, [0.5], [1])]])
DENSITY = np.diag([2, 0])
INTEGRATOR = xc.Integrator(MOLECULE, BASIS, grid="coarse")


def integrator(**options):
    return xc.Integrator(MOLECULE, BASIS, **options)


def call_back(evaluate):
    return INTEGRATOR.exc_vxc(xc.Callback("lda", evaluate), [DENSITY, DENSITY])


def filled(fill, shape):
    return lambda variables, _: {"zk": variables["rho"][:, 0], "vrho": np.full(shape(variables["rho"]), fill)}


BAD_INPUT = [
    (ValueError, "unknown element 'Oo'", lambda: xc.Molecule(["Oo"], [[0, 0, 0]])),
    (ValueError, "unknown element -1", lambda: xc.Molecule([-1], [[0, 0, 0]])),
    (ValueError, "2 elements, but 1 positions", lambda: xc.Molecule([1, 1], [[0, 0, 0]])),
    (ValueError, r"shape \[1, 2\]", lambda: xc.Molecule([1], [[0, 0]])),
    (ValueError, "2-dimensional", lambda: xc.Molecule([1], [0, 0, 0])),
    (ValueError, "ghost 1", lambda: xc.Molecule([1], [[0, 0, 0]], ghosts=[1])),
    (ValueError, "line 2", lambda: xc.Molecule.parse("H 0 0 0\nH 0 zero 1")),
    (FileNotFoundError, "missing.xyz", lambda: xc.Molecule.read("missing.xyz")),
    (ValueError, "2 exponents, but 1", lambda: xc.Shell(0, [1, 2], [1])),
    (ValueError, "2 orbitals", lambda: xc.Orbitals(np.eye(2), [2])),
    (ValueError, "did you mean", lambda: INTEGRATOR.exc_vxc("b3lpy", DENSITY)),
    (TypeError, "Functional", lambda: INTEGRATOR.exc_vxc(None, DENSITY)),
    (ValueError, "shape", lambda: INTEGRATOR.exc_vxc("pbe", np.eye(3))),
    (ValueError, "shape", lambda: INTEGRATOR.exc_vxc("pbe", [])),
    (ValueError, "not finite", lambda: INTEGRATOR.exc_vxc("pbe", DENSITY * np.nan)),
    (TypeError, "complex", lambda: INTEGRATOR.exc_vxc("pbe", DENSITY + 1j)),
    (TypeError, "cast", lambda: INTEGRATOR.exc_vxc("pbe", None)),
    (ValueError, "shape", lambda: INTEGRATOR.potential_matrices(np.ones((1, 4, 3)))),
    (
        ValueError,
        "another integrator",
        lambda: integrator().contract(INTEGRATOR.kernel("pbe", DENSITY), DENSITY),
    ),
    (ValueError, "choose from pyscf", lambda: integrator(convention="orca")),
    (ValueError, "ultrafine", lambda: integrator(grid="huge")),
    (ValueError, "part", lambda: integrator(part=(2, 2))),
    (ValueError, "threads", lambda: integrator(threads=10**6)),
    (ValueError, "parent", lambda: integrator(grid=xc.Quadrature([[0, 0, 0]], [1])).gradient("pbe", DENSITY)),
    (ZeroDivisionError, "by zero", lambda: call_back(lambda *_: 1 / 0)),
    (KeyError, "zk", lambda: call_back(lambda *_: {})),
    (ValueError, "vrho has shape", lambda: call_back(filled(1, lambda rho: rho.T.shape))),
    (ValueError, "not finite", lambda: call_back(filled(np.inf, np.shape))),
    (RuntimeError, "busy", lambda: call_back(lambda *_: INTEGRATOR.exc_vxc("pbe", DENSITY))),
]


@pytest.mark.parametrize(("error", "message", "call"), BAD_INPUT)
def test_bad_input_raises_and_breaks_nothing(error, message, call):
    with pytest.raises(error, match=message):
        call()
    assert INTEGRATOR.exc_vxc("pbe", DENSITY).electrons == pytest.approx(2, abs=1e-4)


def test_another_thread_runs_during_a_job_and_can_interrupt_it():
    def interrupt_when_busy():
        while not finished.wait(0.01):
            try:
                _ = large.backend
            except RuntimeError:
                return _thread.interrupt_main()

    # The pair sum over these points would take an hour.
    large, finished = integrator(grid=xc.Grid("400x5810", pruning="none"), backend="cpu"), threading.Event()
    threading.Timer(0.2, interrupt_when_busy).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            large.exc_vxc(xc.Vv10(5.9, 0.0093), DENSITY)
    finally:
        finished.set()
    assert large.exc_vxc("svwn5", DENSITY).electrons == pytest.approx(2, abs=1e-8)
