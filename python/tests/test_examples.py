"""The examples and the command, run as a user would."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

from support import assert_close, ours_only

import xc_integrate as xc

ROOT = Path(__file__).parents[2]


def example(name):
    return runpy.run_path(str(ROOT / "python" / "examples" / name))


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "xc_integrate", *arguments], capture_output=True, text=True)


def test_energy_example():
    assert_close(example("energy.py")["result"].electrons, 10, 1e-6)


def test_drop_in_example():
    with ours_only():
        assert example("pyscf_drop_in.py")["mf"].converged


def test_numpy_functional_is_the_built_in_one():
    names = example("numpy_functional.py")
    assert_close(names["exc"], names["built_in"].exc, 1e-9)
    assert_close(names["vxc"], names["built_in"].vxc, 1e-9)


def test_command_gives_what_the_package_does():
    path = ROOT / "molecules" / "water.xyz"
    molecule = xc.Molecule.read(path)
    basis = xc.Basis.load("6-31g", molecule)
    expected = xc.Integrator(molecule, basis).exc_vxc("pbe", basis.superposed_atoms(molecule)).exc
    assert_close(json.loads(command(str(path), "--basis", "6-31g", "--json").stdout)["exc"], expected, 1e-12)


def test_command_fails_with_a_message():
    run = command("missing.xyz", "--basis", "6-31g")
    assert (run.returncode, run.stdout) == (1, "")
    assert "missing.xyz" in run.stderr
