"""Times the command on peptide chains of growing length, fits the exponents, and plots them.

usage: scaling.py OUT.svg [RESIDUES...]    Needs matplotlib, and `cargo build --release`.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
JOBS = {"setup": "set-up", "evaluate": "Exc + Vxc", "gradient": "gradient"}


def measure(residues: str) -> list[float]:
    """The atoms of one chain, then the seconds of each job."""
    with tempfile.NamedTemporaryFile(suffix=".xyz") as chain:
        subprocess.run([sys.executable, ROOT / "molecules" / "peptide.py", residues], stdout=chain, check=True)
        options = ["--basis", "6-31g*", "--spherical", "--grid", "fine", "--backend", "cpu", "--gradient", "--json"]
        result = json.loads(subprocess.check_output([ROOT / "target/release/xc-integrate", chain.name, *options]))
    row = [result["atoms"], *(result["seconds"][job] for job in JOBS)]
    print(*(f"{value:8.4g}" for value in row), flush=True)
    return row


def main() -> None:
    atoms, *times = np.array([measure(residues) for residues in sys.argv[2:] or ["10", "22", "46", "100"]]).T
    figure, axes = plt.subplots(figsize=(5, 3.5), layout="constrained")
    for name, seconds in zip(JOBS.values(), times, strict=True):
        label = f"{name}: exponent {np.polyfit(np.log(atoms), np.log(seconds), 1)[0]:.2f}"
        axes.loglog(atoms, seconds, "o-", label=label)
        print(label)
    axes.set(xlabel="atoms", ylabel="seconds")
    axes.legend()
    figure.savefig(sys.argv[1], metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
