"""Writes data/*.nw and src/catalogue.rs from the Basis Set Exchange, and prints where they differ from PySCF.

Needs the packages basis_set_exchange, pyscf and numpy.

A density matrix fits only the functions that it was made in, so PySCF's set of the same name decides, for each
element, which of the Exchange's versions is taken and in what order its shells stand. Where no version
matches, or PySCF lacks the element, the newest is taken as it is. All the data are the Exchange's.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import basis_set_exchange as bse
import numpy as np
from pyscf import gto
from pyscf.data.elements import ELEMENTS
from pyscf.lib.exceptions import BasisNotFoundError

HERE = Path(__file__).parent
NAMES = [
    "STO-3G",
    *(f"6-31{diffuse}G{stars}" for diffuse in ("", "+", "++") for stars in ("", "*", "**")),
    *("6-31G(2df,p)", "6-31G(3df,3pd)"),
    *(f"6-311{diffuse}G{stars}" for diffuse in ("", "+", "++") for stars in ("", "*", "**")),
    *("6-311G(2df,2pd)", "6-311+G(2d,p)", "6-311++G(2d,2p)", "6-311++G(3df,3pd)"),
    *(f"{diffuse}cc-pV{zeta}Z" for diffuse in ("", "aug-") for zeta in "DTQ"),
    *("def2-SV(P)", "def2-SVP", "def2-SVPD"),
    *(f"def2-{zeta}ZV{tail}" for zeta in "TQ" for tail in ("P", "PD", "PP", "PPD")),
]
LETTERS = "SPDFGHI"


class Function(NamedTuple):
    """One contracted radial function, with its numbers as they were written."""

    momentum: int
    primitives: list

    def equals(self, other: "Function") -> bool:
        mine, theirs = (
            np.array(sorted((float(a), float(c)) for a, c in f.primitives)) for f in (self, other)
        )
        if self.momentum != other.momentum or mine.shape != theirs.shape:
            return False
        for table in (mine, theirs):
            table[:, 1] /= np.linalg.norm(table[:, 1])
        return np.allclose(mine, theirs, rtol=1e-10, atol=0)


def contracted(momentum: int, exponents: Iterable, coefficients: Iterable) -> Function:
    """Drops unused primitives. A lone one gets the coefficient 1, as in PySCF; the Exchange has a few negative."""
    primitives = [(a, c) for a, c in zip(exponents, coefficients) if float(c) != 0]
    return Function(momentum, primitives if len(primitives) > 1 else [(primitives[0][0], 1)])


def functions_of(entry: dict) -> list[Function]:
    functions = []
    for shell in entry["electron_shells"]:
        momenta, columns = shell["angular_momentum"], shell["coefficients"]
        for momentum, column in zip(momenta * len(columns), columns):
            functions.append(contracted(momentum, shell["exponents"], column))
    return sorted(functions, key=lambda function: function.momentum)


def pyscf_functions(name: str, symbol: str) -> list[Function] | None:
    try:
        shells = gto.format_basis({symbol: name})[symbol]
    except BasisNotFoundError:
        return None
    tables = [(shell[0], np.array(shell[1:]).T) for shell in shells]
    return [contracted(momentum, table[0], column) for momentum, table in tables for column in table[1:]]


def in_order_of(wanted: list[Function], functions: list[Function]) -> list[Function] | None:
    """The functions in the order of `wanted`, or None if the two differ by more than order."""
    ordered = [next(filter(function.equals, functions), None) for function in wanted]
    return ordered if len(wanted) == len(functions) and all(ordered) else None


def versions_of(name: str) -> list[dict]:
    """The Exchange's versions, newest first; PySCF stores Dunning's sets with optimised general contractions."""
    numbers = sorted(bse.get_metadata()[bse.misc.transform_basis_name(name)]["versions"], reverse=True)
    versions = [bse.get_basis(name, version=number, optimize_general="cc-" in name) for number in numbers]
    if name == "6-31G(2df,p)":  # The Exchange gives H and He two p shells here, where the name says one.
        versions[0]["elements"].update(bse.get_basis("6-31G**", elements="H,He", version="0")["elements"])
    return versions


def choose(name: str, number: int, versions: list[dict]) -> tuple[str, dict, list[Function]]:
    """The version, its entry for the element, and the functions in their final order."""
    symbol = ELEMENTS[number]
    entries = [(v["version"], v["elements"][str(number)]) for v in versions if str(number) in v["elements"]]
    if wanted := pyscf_functions(name, symbol):
        for version, entry in entries:
            if ordered := in_order_of(wanted, functions_of(entry)):
                return version, entry, ordered
        print(f"{name}: {symbol} differs from PySCF's")
    version, entry = entries[0]
    return version, entry, functions_of(entry)


def harmonics_of(entries: list[dict]) -> str:
    """What the Exchange says of the lightest element's first shell above p."""
    kinds = (shell["function_type"] for entry in entries for shell in entry["electron_shells"])
    return next((kind[4:].upper() for kind in kinds if kind != "gto"), "SPHERICAL")


def rows(*columns: Iterable) -> list[str]:
    return [" ".join(f"{float(number):.15g}" for number in row) for row in zip(*columns)]


def potential_lines(symbol: str, entry: dict) -> list[str]:
    lines = [f"{symbol} nelec {entry['ecp_electrons']}"]
    channels = sorted(entry["ecp_potentials"], key=lambda channel: channel["angular_momentum"])
    for channel in channels:
        label = "ul" if channel is channels[-1] else LETTERS[channel["angular_momentum"][0]]
        terms = rows(channel["r_exponents"], channel["gaussian_exponents"], channel["coefficients"][0])
        lines += [f"{symbol} {label}", *terms]
    return lines


def nwchem_text(name: str) -> str:
    versions = versions_of(name)
    numbers = sorted({int(number) for version in versions for number in version["elements"]})
    entries, shells, potentials = [], [], []
    for number in numbers:
        symbol = ELEMENTS[number]
        version, entry, functions = choose(name, number, versions)
        entries.append(entry)
        shells.append(f"# {symbol}: version {version}")
        for function in functions:
            shells += [f"{symbol} {LETTERS[function.momentum]}", *rows(*zip(*function.primitives))]
        if "ecp_potentials" in entry:
            potentials += potential_lines(symbol, entry)
    lines = [
        f"# {name}, from the Basis Set Exchange {bse.version()}, https://www.basissetexchange.org",
        f'BASIS "ao basis" {harmonics_of(entries)}',
        *shells,
        "END",
        *(["ECP", *potentials, "END"] if potentials else []),
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    catalogue = []
    for name in NAMES:
        stem = re.sub(r"[(,]", "_", name.lower().replace("*", "s").replace("+", "p").rstrip(")"))
        (HERE / "data" / f"{stem}.nw").write_text(nwchem_text(name))
        catalogue.append(f'    BundledSet {{ name: "{name}", nwchem: include_str!("../data/{stem}.nw") }},\n')
    (HERE / "src" / "catalogue.rs").write_text(
        "// Written by generate.py.\n\nuse crate::BundledSet;\n\n"
        f"/// Every bundled set, family by family.\npub static ALL: &[BundledSet] = &[\n{''.join(catalogue)}];\n"
    )


if __name__ == "__main__":
    main()
