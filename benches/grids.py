"""Prints the table in docs/grids.md: each grid preset's error and cost on one molecule.

usage: cargo build --release && python benches/grids.py [MOLECULE.xyz]
"""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
PRESETS = ["coarse", "medium", "fine", "ultrafine", "superfine", "sg-1", *(f"pyscf-{n}" for n in range(10))]
REFERENCE = "250x2030"


def run(options: argparse.Namespace, grid: str, *words: str) -> dict[str, Any]:
    command = [options.command, options.molecule, "--basis", options.basis, "--backend", "cpu", "--json"]
    return json.loads(subprocess.check_output([*command, "--grid", grid, *words]))


def measure(options: argparse.Namespace, grid: str) -> tuple[dict[str, Any], float]:
    """The PBE results with their gradient, and the r2SCAN energy."""
    return run(options, grid, "--gradient"), run(options, grid, "--functional", "r2scan")["exc"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("molecule", nargs="?", default=ROOT / "molecules/benzene.xyz")
    parser.add_argument("--basis", default="def2-svp")
    parser.add_argument("--command", default=ROOT / "target/release/xc-integrate")
    options = parser.parse_args()

    exact, exact_r2scan = measure(options, REFERENCE)
    print("| grid | points | electrons | Exc, PBE | Exc, r2SCAN | gradient, PBE | set-up, ms | build, ms |")
    print("| --- " * 8 + "|")
    for grid in PRESETS:
        pbe, r2scan = measure(options, grid)
        rows = zip(pbe["gradient"], exact["gradient"], strict=True)
        gradient = max(abs(a - b) for found, wanted in rows for a, b in zip(found, wanted, strict=True))
        errors = [pbe[key] - exact[key] for key in ("electrons", "exc")] + [r2scan - exact_r2scan, gradient]
        seconds = run(options, grid, "--repeat", "3")["seconds"]
        times = [f"{1e3 * seconds[stage]:.0f}" for stage in ("setup", "evaluate")]
        cells = [f"`{grid}`", f"{pbe['points']:,}", *(f"{abs(error):.0e}" for error in errors), *times]
        print(f"| {' | '.join(cells).replace('e-0', 'e-')} |", flush=True)


if __name__ == "__main__":
    main()
