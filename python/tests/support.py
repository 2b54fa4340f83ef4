"""Molecules, and the means to run one calculation with stock PySCF and with the drop-in."""

from contextlib import contextmanager
from unittest import mock

import numpy as np
import pyscf
from pyscf.dft import numint

from xc_integrate.pyscf import accelerate

WATER = "O 0 0 0.117; H 0 0.757 -0.469; H 0.03 -0.757 -0.459"
AMINO = "N 0 0 0.142; H 0 0.801 -0.497; H 0.02 -0.811 -0.497"
FORMALDEHYDE = "C 0 0 -0.528; O 0 0 0.676; H 0 0.937 -1.116; H 0 -0.937 -1.116"


def molecule(atoms=WATER, basis="6-31g", **options):
    return pyscf.M(atom=atoms, basis=basis, verbose=0, **options)


def coarse(mf):
    """Small grids, which stock PySCF gets through quickly."""
    mf.grids.level, mf.nlcgrids.level = 1, 0
    return mf.set(conv_tol=1e-10)


@contextmanager
def ours_only():
    """Fails if PySCF integrates. Its gradients with grid response call `eval_ao` and not `block_loop`."""
    refusal = mock.Mock(side_effect=AssertionError("PySCF integrated"))
    with mock.patch.multiple(numint.NumInt, block_loop=refusal, eval_ao=refusal):
        yield


def both(make, job, **options):
    """What `job` gives for an object from `make`: accelerated, and stock."""
    with ours_only():
        ours = job(accelerate(make(), **options))
    return ours, job(make())


def solved(make):
    """Makes objects that all hold the same converged orbitals."""
    first = accelerate(make()).run()
    assert first.converged
    names = ("mo_energy", "mo_coeff", "mo_occ", "e_tot", "converged")
    return lambda: make().set(**{name: getattr(first, name) for name in names})


def assert_close(found, expected, tolerance):
    assert np.shape(found) == np.shape(expected)
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance, equal_nan=False)
