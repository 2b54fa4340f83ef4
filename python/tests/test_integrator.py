"""The package's own interface, against PySCF on the same points."""

import numpy as np
import pytest
from pyscf.dft import gen_grid, numint
from pyscf.tools import molden
from support import WATER, assert_close, coarse, molecule, solved

import xc_integrate as xc

MF = solved(lambda: coarse(molecule(basis="def2-svp").RKS(xc="pbe")))()
DENSITY = np.asarray(MF.make_rdm1())
SPINS = np.array([0.6 * DENSITY, 0.4 * DENSITY])
TRIALS = np.random.default_rng(2).normal(size=(2, *DENSITY.shape)) @ DENSITY / 20
MOLECULE = xc.Molecule.parse(WATER.replace(";", "\n"))
BASIS = xc.Basis.load("def2-svp", MOLECULE)


def make(positions=MOLECULE.positions_bohr, **options):
    return xc.Integrator(xc.Molecule([8, "H", "h"], positions), BASIS, **{"grid": "30x86", **options})


INTEGRATOR = make()
POINTS = INTEGRATOR.quadrature()
GRIDS = gen_grid.Grids(MF.mol).set(coords=POINTS.positions_bohr, weights=POINTS.weights)


def stock(method, xc_code, *args):
    return getattr(numint.NumInt(), method)(MF.mol, GRIDS, xc_code, *args)


def dirac(variables, _order):
    """Spin-polarised or not."""
    rho = variables["rho"]
    slope = -np.cbrt(3 / np.pi * rho.shape[1] * rho)
    curvature = slope / (3 * rho)
    if rho.shape[1] == 2:
        curvature = np.insert(curvature, 1, 0, axis=1)
    return {"zk": 0.75 * (slope * rho).sum(axis=1) / rho.sum(axis=1), "vrho": slope, "v2rho2": curvature}


@pytest.mark.parametrize(
    ("functional", "xc_code"), [("r2scan", "r2scan"), (xc.Callback("lda", dirac), "lda")]
)
def test_energy_matrix_and_kernels(functional, xc_code):
    result, (electrons, exc, vxc) = INTEGRATOR.exc_vxc(functional, SPINS), stock("nr_uks", xc_code, SPINS)
    assert_close(
        [*result.spin_electrons, result.electrons, result.exc], [*electrons, sum(electrons), exc], 1e-8
    )
    assert_close(result.vxc, vxc, 1e-9)
    singlet, triplet = (INTEGRATOR.kernel(functional, DENSITY, triplet=flag) for flag in (False, True))
    assert_close(INTEGRATOR.contract(singlet, TRIALS), stock("nr_rks_fxc", xc_code, DENSITY, TRIALS), 1e-8)
    expected = stock("nr_rks_fxc_st", xc_code, DENSITY, TRIALS / 2, 0, False)
    assert_close(INTEGRATOR.contract(triplet, TRIALS), expected, 1e-8)


def test_vv10():
    functional, (_, exc, vxc) = xc.Functional("wB97M-V"), stock("nr_nlc_vxc", "wb97m-v", DENSITY)
    assert (functional.exact_exchange, functional.omega, functional.family) == ((0.15, 1), 0.3, "mgga")
    alone = INTEGRATOR.exc_vxc(functional.vv10, DENSITY)
    assert_close(alone.vxc, vxc, 1e-9)
    assert_close([alone.exc, make(vv10_grid="30x86").exc_vxc(functional, DENSITY).vv10], [exc, exc], 1e-9)


def test_gradient_is_the_slope_of_the_energy():
    step = 1e-4 * np.random.default_rng(3).normal(size=(3, 3))
    ahead, behind = (
        make(MOLECULE.positions_bohr + way * step).exc_vxc("pbe", DENSITY).exc for way in (1, -1)
    )
    assert_close(np.vdot(INTEGRATOR.gradient("pbe", DENSITY).gradient, step), (ahead - behind) / 2, 1e-10)


def test_values_on_the_grid():
    rho, _, fxc = stock("cache_xc_kernel1", "pbe", DENSITY)
    dense, weights = rho[0] > 1e-4, POINTS.weights
    assert_close(INTEGRATOR.density_on_grid("gga", DENSITY)[0] * weights, rho * weights, 1e-9)
    values = INTEGRATOR.kernel_on_grid(INTEGRATOR.kernel("pbe", DENSITY))[0, :, 0]
    np.testing.assert_allclose(values[..., dense], fxc[..., dense], rtol=1e-4, atol=1e-6)
    (energy,) = INTEGRATOR.energies(["pbe"], DENSITY)
    sums = [energy.exc, energy.by_atom.sum(), INTEGRATOR.energy_on_grid("pbe", DENSITY) @ weights]
    assert_close(sums, [stock("nr_rks", "pbe", DENSITY)[1]] * 3, 1e-9)


def test_every_form_of_a_density_gives_the_same():
    unaligned = np.zeros(DENSITY.shape, dtype="u1,f8")["f1"]
    unaligned[:] = DENSITY
    strided = np.repeat(DENSITY[::-1], 2, axis=1)[::-1, ::2]
    forms = [np.asfortranarray(DENSITY), strided, unaligned, DENSITY.astype(">f8"), DENSITY.tolist()]
    expected = INTEGRATOR.exc_vxc("pbe", DENSITY).vxc
    for form in forms:
        np.testing.assert_array_equal(INTEGRATOR.exc_vxc("pbe", form).vxc, expected)
    assert_close(INTEGRATOR.exc_vxc("pbe", xc.Orbitals(MF.mo_coeff, MF.mo_occ)).vxc, expected, 1e-10)
    halves = [xc.Orbitals(MF.mo_coeff, MF.mo_occ / 2)] * 2
    assert_close(INTEGRATOR.exc_vxc("pbe", halves).vxc, [expected, expected], 1e-10)


def test_molden_order_and_files(tmp_path):
    order = np.ix_(*[molden.order_ao_index(MF.mol)] * 2)
    expected = INTEGRATOR.exc_vxc("pbe", DENSITY)
    assert_close(make(convention="molden").exc_vxc("pbe", DENSITY[order]).vxc, expected.vxc[order], 1e-12)
    molden.from_scf(MF, str(tmp_path / "water.molden"))
    read, basis, density = xc.read_wavefunction(tmp_path / "water.molden")
    assert_close(xc.Integrator(read, basis, grid="30x86").exc_vxc("pbe", density).exc, expected.exc, 1e-8)


def test_a_grid_from_its_options_is_pyscfs():
    partition = xc.Partition("becke", "treutler")
    grid = xc.Grid(
        "50x194",
        radial="treutler-ahlrichs",
        pruning="none",
        partition=partition,
        element_sizes={"H": "30x86"},
    )
    grids = gen_grid.Grids(MF.mol).set(atom_grid={"O": (50, 194), "H": (30, 86)}, prune=None)
    expected = numint.NumInt().nr_rks(MF.mol, grids, "pbe", DENSITY)[1]
    assert_close(make(grid=grid).exc_vxc("pbe", DENSITY).exc, expected, 1e-9)


def test_parts_add_up():
    whole = make(grid="ultrafine").exc_vxc("pbe", DENSITY)
    parts = [make(grid="ultrafine", part=(index, 2)).exc_vxc("pbe", DENSITY) for index in range(2)]
    assert all(abs(part.electrons) > 0 for part in parts)
    assert_close(sum(part.vxc for part in parts), whole.vxc, 1e-11)
