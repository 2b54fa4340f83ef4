"""Writes lebedev.txt from SciPy's Lebedev rules (SciPy 1.15 or later)."""

from pathlib import Path

import numpy as np
from scipy.integrate import lebedev_rule

HEADER = """\
# Quadrature rules on the sphere: V. I. Lebedev and D. N. Laikov, Doklady Mathematics 59, 477 (1999).
# Written by lebedev_table.py from the values in SciPy.
# "rule ORDER POINTS" starts a rule. Each line "x y z weight" stands for every point that permutations and
# changes of sign make of (x, y, z). The weights of a rule sum to 1.
"""

lines = []
for order in [*range(3, 32, 2), *range(35, 132, 6)]:
    points, weights = lebedev_rule(order)
    lines.append(f"rule {order} {len(weights)}")
    orbits = {tuple(sorted(map(abs, point))): weight for point, weight in zip(points.T.tolist(), weights)}
    for point, weight in orbits.items():
        lines.append(" ".join([*map(repr, point), f"{weight / (4 * np.pi):.16g}"]))
Path(__file__).with_name("lebedev.txt").write_text(HEADER + "\n".join(lines) + "\n")
