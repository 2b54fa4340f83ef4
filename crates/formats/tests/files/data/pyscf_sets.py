"""Writes pyscf_sets.txt: a number for each bundled set and element, H to Kr, from PySCF's set of that name.

The number is the sum of k R(0.7 bohr) over the radial functions, k = 1, 2, ..., so it sees their order and signs.
A dash stands for an element that PySCF lacks.
"""

import re
from pathlib import Path

import numpy as np
from pyscf import gto
from pyscf.lib.exceptions import BasisNotFoundError

HERE = Path(__file__).parent
RADIUS = 0.7


def fingerprint(name: str, number: int) -> str:
    try:
        atom = gto.M(atom=[(number, (0, 0, 0))], basis=name, spin=number % 2)
    except BasisNotFoundError:
        return "-"
    values = []
    for shell in range(atom.nbas):
        momentum, exponents = atom.bas_angular(shell), atom.bas_exp(shell)
        primitives = gto.gto_norm(momentum, exponents) * RADIUS**momentum * np.exp(-exponents * RADIUS**2)
        values.extend(primitives @ atom.bas_ctr_coeff(shell))
    return f"{np.dot(values, np.arange(len(values)) + 1):.8f}"


names = re.findall(r'name: "(.*?)"', (HERE / "../../../../basis-sets/src/catalogue.rs").read_text())
lines = [" ".join([name, *(fingerprint(name, number) for number in range(1, 37))]) for name in names]
(HERE / "pyscf_sets.txt").write_text("\n".join(lines) + "\n")
