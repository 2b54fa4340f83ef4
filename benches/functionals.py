"""Times one Exc + Vxc build of each named functional beside PySCF's, and compares the results.

Both get the same basis and density, and PySCF's own grid. PySCF is also given the orbitals, which is its faster
way. Neither includes VV10. Run `cargo build --release` first, and nothing else meanwhile.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from pyscf import dft, gto, scf

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ROOT / "target" / "release" / "xc-integrate"


def pyscf_codes() -> dict[str, str]:
    """Our names, each as the Libxc numbers that PySCF reads it as. PySCF has no Laplacian."""
    codes = {}
    for line in (ROOT / "crates/functional/tests/data/libxc.txt").read_text().splitlines():
        if line.startswith("named "):
            name, terms = line.split()[1], line.split()[7:]
            codes[name] = " + ".join(
                f"{weight}*{number}" for weight, number in zip(terms[::2], terms[1::2], strict=True)
            )
    return {name: code for name, code in codes.items() if not dft.libxc.needs_laplacian(code)}


def time_pyscf(
    grid: dft.Grids, code: str, density: np.ndarray, repeat: int
) -> tuple[float, float, np.ndarray]:
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        _, exc, vxc = dft.numint.NumInt().nr_rks(grid.mol, grid, code, density)
        times.append(time.perf_counter() - start)
    return min(times), exc, vxc


def time_ours(options: argparse.Namespace, name: str, folder: Path) -> tuple[float, float, np.ndarray]:
    words = [COMMAND, options.molecule, "--basis", options.basis, "--density", folder / "density.npy"]
    words += ["--functional", name, "--without-vv10", "--grid", f"pyscf-{options.level}", "--backend", "cpu"]
    words += ["--repeat", str(options.repeat + 1), "--vxc", folder / "vxc.npy", "--json"]
    report = json.loads(subprocess.check_output(words))
    return report["seconds"]["evaluate"], report["exc"], np.load(folder / "vxc.npy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("molecule", type=Path, help="an XYZ file of a closed-shell molecule")
    parser.add_argument("names", nargs="*", help="default: all that PySCF has")
    parser.add_argument("--basis", default="def2-svp")
    parser.add_argument("--level", type=int, default=3, help="of PySCF's grid")
    parser.add_argument("--repeat", type=int, default=1, help="builds after a warm-up; the fastest counts")
    parser.add_argument("--need", type=float, default=4, help="fail if any ratio is lower")
    options = parser.parse_args()

    molecule = gto.M(atom=str(options.molecule), basis=options.basis, verbose=0)
    # This guess is made of orbitals, and carries them as attributes.
    density = scf.RHF(molecule).get_init_guess(key="sap")
    grid = dft.Grids(molecule)
    grid.level = options.level
    grid.build(with_non0tab=True)
    codes = pyscf_codes()
    ratios: list[float] = []
    time_pyscf(grid, codes["pbe"], density, 1)
    print(
        f"{'functional':11} {'PySCF, s':>9} {'ours, s':>8} {'ratio':>6} {'Exc error':>10} {'Vxc error':>10}"
    )
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder) / "density.npy", density)
        for name in options.names or codes:
            theirs, their_exc, their_vxc = time_pyscf(grid, codes[name], density, options.repeat)
            ours, exc, vxc = time_ours(options, name, Path(folder))
            ratios.append(theirs / ours)
            errors = f"{abs(exc - their_exc):10.1e} {abs(vxc - their_vxc).max():10.1e}"
            print(f"{name:11} {theirs:9.3f} {ours:8.3f} {ratios[-1]:6.2f} {errors}", flush=True)
    print(f"ratio: least {min(ratios):.2f}, median {np.median(ratios):.2f}, greatest {max(ratios):.2f}")
    sys.exit(min(ratios) < options.need)


if __name__ == "__main__":
    main()
