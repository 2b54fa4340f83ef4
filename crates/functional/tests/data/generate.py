"""Writes libxc.txt: Libxc's energies and derivatives at points of real densities. Needs PySCF and mpmath.

- "named NAME SHORT LONG OMEGA B C", then weights and Libxc numbers in turn: what PySCF makes of a functional.
  SHORT and LONG are exact exchange; B and C are VV10's.
- "points SPINS" heads rows of rho, sigma, tau and the Laplacian, the spins in Libxc's order.
- "values NUMBER OMEGA NAME" heads one row for each of those points and each order 0, 1, 2: how far Libxc's
  values move when its inputs move by 2 ulp, then the values. An OMEGA of 0 is the functional's own. Second
  derivatives are the upper triangle by rows. Derivatives by an empty spin are written as nan.

Libxc 7.1.2 loses digits in the exchange of HSE, so that term is replaced by the same formula in 60 digits.
The script prints how much this changes.
"""

import ctypes
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import precise_hse
from pyscf import dft, gto, scf
from pyscf.dft import libxc

# PySCF knows these by the same names.
SAME_NAME = """
    spw92 pbe revpbe rpbe pbesol pw91 mpw91 bp86 blyp olyp opbe xlyp hcth-120 hcth-407 b97-d vv10
    tpss revtpss scan rscan r2scan scan-vv10 m06-l mn12-l mn15-l b97m-v
    b3lyp b3lyp5 b3pw91 b3p86 b1lyp bhandh bhandhlyp x3lyp o3lyp mpw1k pbe0 pbe38 pbe50 revpbe0
    b97 b97-1 b97-2 b97-3 tpssh tpss0 revtpssh scan0 r2scanh r2scan0 r2scan50 b1b95 pw6b95
    m05 m05-2x m06 m06-2x m06-hf mn15 cam-b3lyp camh-b3lyp lc-blyp lc-wpbe lrc-wpbe lrc-wpbeh lc-vv10 hse06
    wb97 wb97x wb97x-v wb97m-v
"""
PYSCF_CODES = {name: name.replace("-", "_") for name in SAME_NAME.split()} | {
    "svwn5": "svwn",
    "svwn-rpa": "slater,vwn_rpa",
    "spz81": "slater,pz",
    "bp86-vwn": "b88,p86vwn",
    "bpw91": "b88,pw91",
    "b97-d3bj": "gga_xc_b97_d",
    "b97-3c": "gga_xc_b97_3c",
    "revm06-l": "revm06_l,revm06_l",
    "scan-l": "scanl",
    "r2scan-l": "r2scanl",
    "mpw1pw91": "mpw1pw",
    "pbesol0": "pbe_sol0",
    "revm06": "revm06,revm06",
    "m08-hx": "m08_hx,m08_hx",
    "m08-so": "m08_so,m08_so",
    "lc-whpbe": "lc_wpbe_whs",
    "wb97x-d": "hyb_gga_xc_wb97x_d",
    "wb97x-d3": "hyb_gga_xc_wb97x_d3",
    "wb97x-d3bj": "wb97x_v",
    "wb97m-d3bj": "wb97m_v",
    "m11": "m11,m11",
    "b2plyp": "0.53*hf + 0.47*b88, 0.73*lyp",
    "b2gp-plyp": "0.65*hf + 0.35*b88, 0.64*lyp",
    "pbe0-dh": "0.5*hf + 0.5*pbe, 0.875*pbe",
    "dsd-pbep86": "0.69*hf + 0.31*pbe, 0.44*p86",
}
# Numbers that no name above resolves to, and other values of omega.
OTHER_NUMBERS = [12, 83, 108, 144, 290, 396, 475, 524, 525, 529, 546]
OTHER_OMEGAS = [(433, 0.2), (464, 0.15), (524, 0.25), (525, 0.6), (546, 2.0)]
# The weight and omega of each term of GGA_X_WPBEH in these cases.
HSE_TERMS = {
    (428, 0): [(1, 0), (-0.25, 0.11)],
    (478, 0): [(1, 0.4)],
    (524, 0): [(1, 0)],
    (524, 0.25): [(1, 0.25)],
}

# How many of rho, sigma, tau and the Laplacian there are, and which variables involve the beta spin.
KINDS = ["rho", "sigma", "tau", "lapl"]
SIZES = {1: [1, 1, 1, 1], 2: [2, 3, 2, 2]}
BETA = [1, 3, 4, 6, 8]
LIBRARY = libxc._itrf  # PySCF's own calls refuse the Laplacian, but its library links to Libxc.
LIBRARY.xc_func_alloc.restype = ctypes.c_void_p
LIBRARY.xc_functional_get_name.restype = ctypes.c_char_p


def sample(atoms: str, unpaired: int, points: list[list[float]]) -> np.ndarray:
    """[point][spin][rho, x, y, z, tau, Laplacian] of a Hartree-Fock density, at points in bohr."""
    molecule = gto.M(atom=atoms, basis="def2-svp", unit="bohr", spin=unpaired, verbose=0)
    matrices = scf.UHF(molecule).run().make_rdm1()
    functions = dft.numint.eval_ao(molecule, np.array(points, float), deriv=2)
    spins = [dft.numint.eval_rho(molecule, functions, m, xctype="MGGA", with_lapl=True) for m in matrices]
    return np.array(spins).transpose(2, 0, 1)[:, :, [0, 1, 2, 3, 5, 4]]


def invariants(point: np.ndarray) -> list[float]:
    pairs = itertools.combinations_with_replacement(point[:, 1:4], 2)
    return [*point[:, 0], *(a @ b for a, b in pairs), *point[:, 4], *point[:, 5]]


def call_libxc(
    number: int, omega: float, spins: int, points: np.ndarray
) -> dict[tuple[str, ...], np.ndarray]:
    """Libxc's outputs as [point][component], under the variables that each is a derivative by."""
    family = libxc.xc_type(number)
    kinds = {"LDA": ["rho"], "GGA": ["rho", "sigma"], "MGGA": ["rho", "sigma", "lapl", "tau"]}[family]
    sizes = dict(zip(KINDS, SIZES[spins], strict=True))
    inputs = dict(zip(KINDS, np.split(points, np.cumsum(SIZES[spins])[:-1], axis=1), strict=True))
    widths = {(): 1} | {(kind,): sizes[kind] for kind in kinds}
    for a, b in itertools.combinations_with_replacement(kinds, 2):
        widths[a, b] = sizes[a] * (sizes[a] + 1) // 2 if a == b else sizes[a] * sizes[b]
    outputs = {key: np.zeros((len(points), width)) for key, width in widths.items()}
    arrays = [*(np.ascontiguousarray(inputs[kind]) for kind in kinds), *outputs.values()]
    functional = ctypes.c_void_p(LIBRARY.xc_func_alloc())
    LIBRARY.xc_func_init(functional, number, spins)
    if omega:
        LIBRARY.xc_func_set_ext_params_name(functional, b"_omega", ctypes.c_double(omega))
    pointers = [array.ctypes.data_as(ctypes.c_void_p) for array in arrays]
    getattr(LIBRARY, f"xc_{family.lower()}_exc_vxc_fxc")(functional, ctypes.c_size_t(len(points)), *pointers)
    return outputs


def evaluate(number: int, omega: float, spins: int, points: np.ndarray) -> list[np.ndarray]:
    """For each point the energy per volume, its gradient and its Hessian's upper triangle."""
    outputs = call_libxc(number, omega, spins, points)
    ends = np.cumsum(SIZES[spins])
    places = dict(zip(KINDS, np.split(np.arange(ends[-1]), ends[:-1]), strict=True))
    gradient, hessian = np.zeros(points.shape), np.zeros((*points.shape, ends[-1]))
    for key, values in outputs.items():
        if len(key) == 1:
            gradient[:, places[key[0]]] = values
        elif key:
            pairs = itertools.product(places[key[0]], places[key[1]])
            rows, columns = np.transpose([(a, b) for a, b in pairs if key[0] != key[1] or a <= b])
            hessian[:, rows, columns] = hessian[:, columns, rows] = values
    for point in np.flatnonzero(points[:, 1] == 0) if spins == 2 else []:
        gradient[point, BETA] = hessian[point, BETA, :] = hessian[point, :, BETA] = np.nan
    count = ends[["LDA", "GGA", "MGGA"].index(libxc.xc_type(number)) + bool(libxc.needs_laplacian(number))]
    energy = outputs[()] * points[:, :spins].sum(axis=1, keepdims=True)
    return [energy, gradient[:, :count], hessian[:, *np.triu_indices(count)]]


def with_precise_hse(
    case: tuple[int, float], spins: int, points: np.ndarray, values: list[np.ndarray]
) -> list[np.ndarray]:
    for weight, omega in HSE_TERMS.get(case, []):
        pairs = zip(
            precise_hse.evaluate(omega, spins, points), evaluate(524, omega, spins, points), strict=True
        )
        changes = [weight * (precise - rounded) for precise, rounded in pairs]
        values = [value + change for value, change in zip(values, changes, strict=True)]
        real = points[:, 0] > 1e-6
        sizes = [
            np.nanmax(abs(c[real]), 1) / np.nanmax(abs(v[real]), 1)
            for c, v in zip(changes, values, strict=True)
        ]
        print(
            f"{case}, {spins} spins: the orders change by at most", *(f"{size.max():.0e}" for size in sizes)
        )
        assert max(size.max() for size in sizes) < 1e-6, "more than rounding: the formulas differ"
    return values


def value_rows(number: int, omega: float, spins: int, points: np.ndarray) -> Iterator[str]:
    random = np.random.default_rng(1)
    exact = evaluate(number, omega, spins, points)
    nudges = [1 + 2 * np.finfo(float).eps * random.uniform(-1, 1, points.shape) for _ in range(64)]
    moved = [evaluate(number, omega, spins, points * nudge) for nudge in nudges]
    stored = with_precise_hse((number, omega), spins, points, exact)
    yield f"values {number} {omega} {LIBRARY.xc_functional_get_name(number).decode()}"
    for point, order in itertools.product(range(len(points)), range(3)):
        values = exact[order][point]
        noise = max(np.nanmax(abs(other[order][point] - values)) for other in moved)
        yield f"{noise:.1e} " + " ".join(f"{value + 0:.12g}" for value in stored[order][point])


def named_row(name: str, code: str) -> str:
    omega, long_range, difference = libxc.rsh_coeff(code)
    short_range = long_range + difference if omega else libxc.hybrid_coeff(code)
    vv10 = [parameters for parameters, _ in libxc.nlc_coeff(code)] or [(0, 0)]
    terms = [value for number, weight in libxc.parse_xc(code)[1] for value in (weight, number)]
    numbers = [short_range, long_range if omega else short_range, omega, *vv10[0], *terms]
    return f"named {name} " + " ".join(f"{value:.14g}" for value in numbers)


def chosen_points() -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Closed-shell and open-shell points."""
    # Core, valence, bond and tail, then the space between two molecules, where alpha is large.
    line = [[0.01, 0, 0.02], [0.2, 0.1, -0.2], [0.1, 0.3, 1.1], [1.0, -0.8, -0.7], [2, 2, 1], [3, 2, -3]]
    water = sample("O 0 0 0; H 0 0 1.81; H 1.75 0 -0.45", 0, [*line, [3, 3.3, -3.3]])
    between = sample("Ne 0 0 0; Ne 0 0 5.5", 0, [[0.02, 0, 2.74], [0.8, 0, 2.3]])
    oxygen = sample("O 0 0 0; O 0 0 2.28", 2, line)
    lithium = sample("Li 0 0 0", 1, [[1.5, 0.5, 0.3], [0.7, 0.5, 0.4]])
    empty = sample("H 0 0 0; H 0 0 2.5", 2, [[0.1, 0, 0.2], [2, 3, -1]])
    # Either side of the density thresholds, by stretching space around a point of water.
    powers = np.array([3, 4, 4, 4, 5, 5]) / 3
    densities = (5e-16, 1.5e-15, 5e-15, 5e-14, 5e-13, 3e-12, 1.5e-11)
    faint = [water[4] * (density / water[4, :, 0].sum()) ** powers for density in densities]
    # Below the von Weizsaecker bound, which an indefinite density matrix can reach.
    bounded = [point * [1, 1, 1, 1, 0.3, 1] for point in (water[1], oxygen[4])]
    closed = [point.sum(0, keepdims=True) for point in [*water, *between, *faint, bounded[0]]]
    return closed, [*oxygen, *lithium, *empty, faint[4], bounded[1]]


def main() -> None:
    numbers = {int(number) for code in PYSCF_CODES.values() for number, _ in libxc.parse_xc(code)[1]}
    cases = [(number, 0) for number in sorted(numbers | set(OTHER_NUMBERS))] + OTHER_OMEGAS
    lines = [f"# Libxc {libxc.__version__}; written by generate.py, which describes the format."]
    lines += [named_row(name, code) for name, code in PYSCF_CODES.items()]
    for spins, points in enumerate(chosen_points(), start=1):
        variables = np.array([invariants(point) for point in points])
        lines.append(f"points {spins}")
        lines += [" ".join(repr(float(value)) for value in point) for point in variables]
        lines += [row for number, omega in cases for row in value_rows(number, omega, spins, variables)]
    Path(__file__).with_name("libxc.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
