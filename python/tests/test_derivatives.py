"""Gradients, response and Hessians of the drop-in against stock PySCF, from identical orbitals."""

import io

import numpy as np
import pytest
from pyscf.dft import gen_grid
from pyscf.geomopt.geometric_solver import optimize
from pyscf.gto import inter_distance
from pyscf.scf import cphf
from support import AMINO, FORMALDEHYDE, WATER, assert_close, both, coarse, molecule, ours_only, solved

from xc_integrate.pyscf import accelerate


def with_scheme(mf, scheme):
    mf.grids.becke_scheme = scheme
    return coarse(mf)


GRADIENTS = {
    "hybrid": lambda: molecule(basis="cc-pvdz").RKS(xc="b3lyp"),
    "fitted": lambda: coarse(molecule(basis="6-31g*", cart=True).RKS(xc="camb3lyp").density_fit()),
    "unrestricted": lambda: with_scheme(molecule(AMINO, spin=1).UKS(xc="r2scan"), gen_grid.stratmann),
    "restricted open shell": lambda: coarse(molecule(AMINO, spin=1).ROKS(xc="svwn").density_fit()),
    "vv10": lambda: coarse(molecule().RKS(xc="wb97m-v")),
    "callback": lambda: coarse(molecule(AMINO, spin=1).UKS(xc="gga_x_g96,lyp")),
    "ghost": lambda: with_scheme(molecule(WATER + "; ghost-O 2 0 0").RKS(xc="pbe"), gen_grid.becke_lko),
    "dispersion": lambda: coarse(molecule().RKS(xc="pbe").set(disp="d3bj", small_rho_cutoff=1e-4)),
}


@pytest.mark.parametrize("case", GRADIENTS)
def test_gradient(case):
    def gradients(mf):
        mf.initialize_grids(mf.mol, mf.make_rdm1())
        return [mf.Gradients().set(grid_response=moves).kernel() for moves in (False, True)]

    assert_close(*both(solved(GRADIENTS[case]), gradients), 1e-7)


@pytest.mark.parametrize("wrap", [lambda mf: mf.density_fit(), lambda mf: mf.density_fit().PCM()])
def test_gradient_of_an_object_wrapped_afterwards(wrap):
    make = solved(lambda: coarse(molecule().RKS(xc="pbe")))
    assert_close(*both(make, lambda mf: wrap(mf).run().nuc_grad_method().kernel()), 1e-7)


def test_gradient_of_some_atoms():
    make = solved(lambda: coarse(molecule().RKS(xc="pbe")))
    assert_close(*both(make, lambda mf: mf.Gradients().kernel(atmlst=[2, 0])), 1e-7)


def test_optimised_geometry():
    distances = both(lambda: coarse(molecule().RKS(xc="pbe")), lambda mf: inter_distance(optimize(mf)))
    assert_close(*np.multiply(distances, 0.529177), 1e-4)


@pytest.fixture(scope="module")
def formaldehyde():
    return solved(lambda: coarse(molecule(FORMALDEHYDE).RKS(xc="b3lyp")))


@pytest.mark.parametrize("method", ["TDA", "TDDFT"])
@pytest.mark.parametrize("singlet", [True, False])
def test_excitations(formaldehyde, method, singlet):
    def energies(mf):
        states = getattr(mf, method)().run(nstates=5, singlet=singlet)
        assert all(states.converged)
        return states.e

    assert_close(*both(formaldehyde, energies), 1e-6)


def test_open_shell_excitations():
    make = solved(lambda: coarse(molecule(AMINO, spin=1).UKS(xc="tpss")))
    assert_close(*both(make, lambda mf: mf.TDA().run(nstates=2).e), 1e-6)


@pytest.mark.parametrize(("length", "is_stable"), [(0.74, True), (2.5, False)])
def test_stability(length, is_stable):
    make = solved(lambda: coarse(molecule(f"H 0 0 0; H 0 0 {length}").RKS(xc="pbe")))
    ours, stock = both(make, lambda mf: mf.stability(external=True, return_status=True)[2:])
    assert ours == stock == (True, is_stable)


def test_newton_solver():
    ours, stock = both(lambda: coarse(molecule().RKS(xc="b3lyp")), lambda mf: mf.newton().kernel())
    assert_close(ours, stock, 1e-8)
    assert_close(*both(lambda: coarse(molecule(AMINO, spin=1).ROKS()).newton(), lambda mf: mf.kernel()), 1e-8)


def test_coupled_perturbed_polarisability():
    def polarisability(mf):
        occupied, virtual = mf.mo_coeff[:, mf.mo_occ > 0], mf.mo_coeff[:, mf.mo_occ == 0]
        dipoles, respond = virtual.T @ mf.mol.intor("int1e_r") @ occupied, mf.gen_response(hermi=1)

        def induced(rotations):
            half = 2 * virtual @ rotations.reshape(-1, *dipoles.shape[1:]) @ occupied.T
            return virtual.T @ respond(half + half.transpose(0, 2, 1)) @ occupied

        rotations = cphf.solve(induced, mf.mo_energy, mf.mo_occ, dipoles, tol=1e-10)[0]
        return -4 * np.einsum("xai,yai->xy", dipoles, rotations)

    assert_close(*both(solved(lambda: coarse(molecule().RKS(xc="pbe0"))), polarisability), 1e-6)


@pytest.mark.parametrize(
    ("job", "part"),
    [
        (lambda mf: mf.Hessian().kernel(), "pyscf.hessian.rks"),
        (lambda mf: mf.TDA().run(nstates=1).Gradients().kernel(), "pyscf.grad.tdrks"),
    ],
)
def test_pyscf_does_the_rest_and_the_log_says_so(job, part):
    make = solved(lambda: coarse(molecule("Li 0 0 0; H 0 0.1 1.6").RKS(xc="pbe0")))
    mf = accelerate(make())
    mf.mol.verbose, mf.mol.stdout = 3, io.StringIO()
    assert_close(job(mf), job(make()), 1e-7)
    assert mf.mol.stdout.getvalue().count(f"PySCF does the integration that {part} needs") == 1
    with ours_only(), pytest.raises(AssertionError, match="PySCF integrated"):
        job(mf)
