"""The exchange of HSE (Libxc's GGA_X_WPBEH) in 60 digits, differentiated numerically."""

import numpy as np
from mpmath import cbrt, diff, erfc, exp, expint, gamma, log, mp, mpf, pi, sqrt

mp.dps = 60
A, B, C, D = map(mpf, (1.0161144, -0.37170836, -0.077215461, 0.57786348))
ERFC_FIT = [
    *(-1.128223946706117, 1.452736265762971, -1.243162299390327, 0.971824836115601),
    *(-0.568861079687373, 0.246880514820192, -0.065032363850763, 0.008401793031216),
]
THRESHOLD = 1e-14


def enhancement(s: mpf, nu: mpf) -> mpf:
    s = s if s < 1 else mpf(8.572844) if s > 15 else s - log(1 + exp(s - 8.572844))
    h = (0.00979681 * s**2 + 0.0410834 * s**4) / (1 + 0.18744 * s**4 + 0.00120824 * s**5 + 0.0347188 * s**6)
    zeta = s**2 * h
    width, x = D + zeta, 9 * zeta / (4 * A)
    cf = C - s**2 / 27 + (4 * A**2 / 9 + B - A * D) * zeta
    missing = 12 * sqrt(pi) * (sqrt(A) * exp(x) * erfc(sqrt(x)) - 1) * width**3.5
    eg = (missing - 8 * A * width**3 - 4 * B * width**2 - 6 * cf * width) / 15
    chi = nu / sqrt(width + nu**2)
    integral = B * (1 - chi) / (2 * width) + cf * (2 - 3 * chi + chi**3) / (4 * width**2)
    integral += eg * (8 - 15 * chi + 10 * chi**3 - 3 * chi**5) / (8 * width**3)
    q = zeta + (1.455915450052607 if nu < 14 else 2) * nu**2
    z = 9 * q / (4 * A)
    integral += A / 2 * (log(q / (q + D)) + exp(z) * expint(1, z))
    for power, coefficient in enumerate(ERFC_FIT if 0 < nu < 14 else [], start=1):
        n = mpf(power) / 2
        integral += (
            A / 2 * coefficient * gamma(n) * nu**power * ((q + D) ** -n - q**-n * z * exp(z) * expint(n, z))
        )
    return -8 * integral / 9


def derivatives(rho: float, sigma: float, spins: int, omega: float) -> list[float]:
    """One channel's energy per volume, and its derivatives by rho and sigma: 0, r, s, rr, rs, ss."""

    def energy(rho_change: mpf, sigma_change: mpf) -> mpf:
        total = spins * rho * (1 + rho_change)
        wave_number = cbrt(3 * pi**2 * total)
        s = spins * sqrt(sigma * (1 + sigma_change)) / (2 * wave_number * total)
        return -3 / (4 * pi) * wave_number * total * enhancement(s, omega / wave_number) / spins

    orders = [(0, 0), (1, 0), (0, 1), (2, 0), (1, 1), (0, 2)]
    return [float(diff(energy, (0, 0), (i, j), h=mpf(1e-12)) / rho**i / sigma**j) for i, j in orders]


def evaluate(omega: float, spins: int, points: np.ndarray) -> list[np.ndarray]:
    """For each point the energy per volume, its gradient and its Hessian's upper triangle."""
    count = 3 * spins - 1
    energy, gradient = np.zeros((len(points), 1)), np.zeros((len(points), count))
    hessian = np.zeros((len(points), count, count))
    for index, point in enumerate(points):
        for rho, sigma in [(0, 1)] if spins == 1 else [(0, 2), (1, 4)]:
            if point[rho] * spins / 2 > THRESHOLD:
                values = derivatives(point[rho], point[sigma], spins, omega)
                energy[index] += values[0]
                gradient[index, [rho, sigma]] = values[1:3]
                hessian[index, [rho, rho, sigma], [rho, sigma, sigma]] = values[3:]
    return [energy, gradient, hessian[:, *np.triu_indices(count)]]
