"""Each method of the stand-in against PySCF's own, on the same arguments."""

import numpy as np
import pytest
from pyscf import lib
from pyscf.dft import libxc
from support import AMINO, assert_close, both, coarse, molecule, solved

import xc_integrate as xc

AMINO_RADICAL = solved(lambda: coarse(molecule(AMINO, "6-31g*", spin=1).UKS(xc="pbe")))
SPINS = np.asarray(AMINO_RADICAL().make_rdm1())
TOTAL = SPINS.sum(axis=0)
TRIALS = np.random.default_rng(1).normal(size=(2, 3, *TOTAL.shape)) @ TOTAL / 20
IMAGINARY = 1j * (TRIALS[0, 0] - TRIALS[0, 0].T)


def compare(method, xc_code, *args, **kwargs):
    def call(mf):
        result = getattr(mf._numint, method)(mf.mol, mf.grids, xc_code, *args, **kwargs)
        return result if isinstance(result, tuple) else (result,)

    for ours, stock in zip(*both(AMINO_RADICAL, call), strict=True):
        assert ours.dtype == stock.dtype
        assert_close(ours, stock, 1e-8)


@pytest.mark.parametrize(
    ("method", "dms", "hermi"),
    [
        ("nr_rks", TOTAL[None], 1),
        ("nr_rks", list(SPINS), 1),
        ("nr_rks", TOTAL + IMAGINARY, 1),
        ("nr_rks", TOTAL + IMAGINARY.imag, 0),
        ("nr_uks", TOTAL, 1),
        ("nr_uks", tuple(SPINS), 1),
        ("nr_uks", SPINS[:, None], 1),
        ("nr_uks", np.stack([SPINS, SPINS / 2, SPINS[::-1]], axis=1), 1),
    ],
)
def test_shapes_and_types(method, dms, hermi):
    compare(method, "tpss", dms, 0, hermi)


def test_orbitals_override_the_matrix_that_they_tag():
    mf = AMINO_RADICAL()
    compare("nr_rks", "lda", lib.tag_array(TOTAL, mo_coeff=mf.mo_coeff[0], mo_occ=2 * mf.mo_occ[0]))


@pytest.mark.parametrize("xc_code", ["svwn", "b3lyp", "tpss"])
def test_kernels(xc_code):
    compare("nr_rks_fxc", xc_code, TOTAL, TRIALS[0])
    compare("nr_rks_fxc_st", xc_code, TOTAL, TRIALS[0, 0], 0, False)
    compare("nr_uks_fxc", xc_code, SPINS, TRIALS)
    compare("nr_uks_fxc", xc_code, SPINS, TRIALS[:, 0])


def test_a_kernel_without_its_density():
    mf = AMINO_RADICAL()
    fxc = mf._numint.cache_xc_kernel1(mf.mol, mf.grids, "pbe", TOTAL)[2]
    compare("nr_rks_fxc", "pbe", None, TRIALS[0], fxc=fxc)


def shared_functionals():
    for number in sorted({int(code) for code in libxc.XC_CODES.values() if not isinstance(code, str)}):
        try:
            functional = xc.Functional.from_libxc([(1, number)])
        except ValueError:
            continue
        if functional.family != "laplacian":
            yield from ((str(number), omega) for omega in (None, 0.27))


def test_every_functional_that_we_share_means_the_same():
    def matrices(mf):
        mf.grids.atom_grid, ni = (10, 14), mf._numint
        return [ni.set(omega=omega).nr_uks(mf.mol, mf.grids, code, SPINS)[2] for code, omega in cases]

    cases = [*shared_functionals(), ("rsh(0.4,1,-1)+gga_x_ityh,lyp", None), ("0.3*hf+0.7*b88,0.5*pbe", None)]
    errors = abs(np.subtract(*both(AMINO_RADICAL, matrices))).max(axis=(1, 2, 3))
    assert len(cases) > 60
    assert not [(case, error) for case, error in zip(cases, errors, strict=True) if not error < 1e-9]
