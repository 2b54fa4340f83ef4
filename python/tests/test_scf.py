"""Converged energies of the drop-in against stock PySCF."""

import copy
import io
import multiprocessing
import pickle

import numpy as np
import pytest
from pyscf import dft, gto, lib
from pyscf.dft import gen_grid, libxc, radi
from support import AMINO, WATER, assert_close, both, coarse, molecule, ours_only

from xc_integrate.pyscf import accelerate

DIMER = """O -1.551 -0.115 0; H -1.934 0.763 0; H -0.600 0.041 0
ghost-O 1.351 0.111 0; ghost-H 1.680 -0.374 -0.759; ghost-H 1.680 -0.374 0.759"""


def own_exchange(_xc_code, rho, spin=0, *_, **__):
    return -0.7 * np.cbrt(rho), (-0.7 * 4 / 3 * np.cbrt(rho), None, None, None), None, None


def registered():
    libxc.register_custom_functional_("my-pbe", "pbe", ext_params={101: {"_kappa": 0.9}})
    return coarse(molecule().RKS(xc="my-pbe"))


CASES = {
    "water": lambda: molecule(basis="cc-pvdz").RKS(xc="b3lyp"),
    "triplet oxygen": lambda: molecule("O 0 0 0; O 0 0 1.208", "def2-svp", spin=2).UKS(xc="r2scan"),
    "restricted open shell": lambda: molecule(AMINO, spin=1).ROKS(xc="pbe0"),
    "counterpoise": lambda: coarse(molecule(DIMER, "def2-svp").RKS(xc="r2scan")),
    "core potential": lambda: molecule("H 0 0 0; I 0 0 1.609", "def2-svp", ecp="def2-svp").RKS(xc="pbe"),
    "cartesian": lambda: molecule(basis="6-31g*", cart=True).RKS(xc="b3lyp5"),
    "hydrogen atom": lambda: molecule("H 0 0 0", "cc-pvtz", spin=1).UKS(xc="scan"),
    "diffuse anion": lambda: molecule("O 0 0 0; H 0 0 0.97", "aug-cc-pvdz", charge=-1).RKS(xc="b3lyp"),
    "vv10": lambda: coarse(molecule().RKS(xc="wb97m-v")),
    "open-shell vv10": lambda: coarse(molecule(AMINO, spin=1).UKS(xc="pbe").set(nlc="vv10")),
    "fitted, own omega": lambda: coarse(molecule().RKS(xc="camb3lyp").density_fit().set(omega=0.2)),
    "dispersion": lambda: coarse(molecule().RKS(xc="b3lyp").set(disp="d3bj")),
    "pruned by density": lambda: coarse(molecule().RKS(xc="svwn").set(small_rho_cutoff=1e-7)),
    "symmetry": lambda: coarse(molecule("N 0 0 0; N 0 0 1.1", symmetry=True).RKS(xc="tpss")),
    "callback": lambda: coarse(molecule().RKS(xc="gga_x_g96,lda_c_wigner")),
    "open-shell callback": lambda: coarse(molecule(AMINO, spin=1).UKS(xc="mgga_x_pkzb,mgga_c_pkzb")),
    "defined": lambda: coarse(molecule().RKS().define_xc_(own_exchange, "LDA")),
    "registered": registered,
}


def converge(mf):
    mf.run(conv_tol=1e-10)
    assert mf.converged
    return mf


def assert_same_scf(ours, stock):
    assert_close(ours.e_tot, stock.e_tot, 1e-8)
    assert ours.cycles <= stock.cycles + 1


@pytest.mark.parametrize("case", CASES)
def test_energy(case):
    assert_same_scf(*both(CASES[case], converge))


def test_energy_on_the_gpu():
    ours, stock = both(lambda: coarse(molecule().RKS(xc="b3lyp")), converge, backend="gpu")
    assert ours._numint.integrators.on(ours.mol, ours.grids).backend == "gpu"
    assert_same_scf(ours, stock)


def test_scanner_follows_the_geometry():
    def scan(mf):
        scanner = mf.density_fit().as_scanner()
        return [scanner(molecule(f"H 0 0 0; F 0 0 {length}")) for length in (0.9, 1.1)]

    assert_close(*both(lambda: coarse(molecule("H 0 0 0; F 0 0 1").RKS(xc="pbe")), scan), 1e-8)


def test_changes_are_noticed():
    changes = [
        lambda mf: mf.set(xc="wb97x"),
        lambda mf: mf.set(omega=0.5),
        lambda mf: mf.grids.set(level=0),
        lambda mf: np.multiply(mf.grids.weights, 1.5, out=mf.grids.weights),
        lambda mf: np.add(mf.grids.coords, 0.01, out=mf.grids.coords),
        lambda mf: mf.mol.set_geom_(WATER.replace("0.117", "0.2")),
        lambda mf: mf.grids.set(coords=mf.grids.coords[:800], weights=mf.grids.weights[:800], non0tab=None),
        lambda mf: mf.define_xc_("blyp", "GGA", rsh=(0.5, 0, 0)),
    ]

    def energies(mf):
        density = mf.get_init_guess()
        return [(change(mf), mf._numint.nr_rks(mf.mol, mf.grids, mf.xc, density)[1])[1] for change in changes]

    ours, stock = both(lambda: coarse(molecule().RKS()), energies)
    assert abs(np.diff(stock)).min() > 1e-6
    assert_close(ours, stock, 1e-9)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"becke_scheme": gen_grid.stratmann, "radii_adjust": None},
        {"becke_scheme": gen_grid.stratmann, "radii_adjust": radi.becke_atomic_radii_adjust},
        {"becke_scheme": gen_grid.becke_lko, "atomic_radii": radi.COVALENT_RADII},
        {"becke_scheme": np.sin, "atom_grid": (20, 50), "prune": None},
    ],
)
def test_grid_is_pyscfs(settings):
    mol = molecule(DIMER + "; Cs 0 0 5; I 0 3 5; X 2 2 2", {"default": "def2-svp", "X": [[0, [1, 1]]]})
    ours, stock = both(
        lambda: coarse(mol.RKS()), lambda mf: mf.grids.set(**settings).build(with_non0tab=True)
    )
    for name in ("coords", "atm_idx", "quadrature_weights", "non0tab"):
        np.testing.assert_array_equal(getattr(ours, name), getattr(stock, name))
    assert np.all(abs(ours.weights - stock.weights) <= 1e-12 * abs(stock.quadrature_weights))


def test_copies_stay_accelerated():
    mf = accelerate(coarse(molecule().RKS(xc="pbe"))).run()
    with ours_only():
        for other in (copy.deepcopy(mf), pickle.loads(pickle.dumps(mf)), mf.to_uks(), accelerate(mf.copy())):
            assert_close(other.energy_tot(), mf.e_tot, 1e-9)
            assert_close(other.Gradients().kernel(), mf.Gradients().kernel(), 1e-8)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_go_on():
    context = multiprocessing.get_context("fork")
    with lib.with_omp_threads(1):
        mf, energy = accelerate(coarse(molecule().RKS())).run(), context.Value("d")
        child = context.Process(target=lambda: setattr(energy, "value", mf.energy_tot()), daemon=True)
        child.start()
        child.join(60)
    assert_close(energy.value, mf.e_tot, 1e-10)


def unnormalised():
    with lib.temporary_env(gto.mole, NORMALIZE_GTO=False):
        return molecule("He 0 0 0", [[0, [4.0, 0.4], [0.7, 0.9]], [0, [0.2, 1]]]).RKS()


@pytest.mark.parametrize(
    "make",
    [
        unnormalised,
        lambda: molecule("He 0 0 0", [[0, [1.0, 1]], [7, [1.0, 1]]]).RKS().density_fit([[0, [2.0, 1]]]),
        lambda: molecule("He 0 0 0").RKS(xc="hf"),
        lambda: dft.GKS(molecule("He 0 0 0")),
    ],
)
def test_what_we_lack_is_left_to_pyscf_and_logged(make):
    mf, log = coarse(make()), io.StringIO()
    for writer in (mf, mf.mol):
        writer.verbose, writer.stdout = 3, log
    assert_close(accelerate(mf).kernel(), coarse(make()).kernel(), 1e-10)
    assert "xc-integrate: PySCF" in log.getvalue()


def test_bad_arguments_are_refused_at_once():
    with pytest.raises(TypeError, match="GPU4PySCF"):
        accelerate(type("RKS", (), {"__module__": "gpu4pyscf.dft.rks"})())
    with pytest.raises(TypeError, match="not Mole"):
        accelerate(molecule())
    with pytest.raises(ValueError, match="unknown backend"):
        accelerate(molecule().RKS(), backend="cuda")
    with pytest.raises(ValueError, match="tolerance"):
        accelerate(molecule().RKS(), tolerance=0)
