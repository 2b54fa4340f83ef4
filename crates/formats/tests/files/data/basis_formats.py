"""Writes lanl2dz.*: LANL2DZ for H and Na, with sodium's core potential, as the Basis Set Exchange exports it."""

import json
from pathlib import Path

import basis_set_exchange as bse

for name in ("nwchem", "gaussian94", "turbomole", "gamess_us", "orca", "json"):
    text = bse.get_basis("lanl2dz", elements=["H", "Na"], fmt=name, header=False)
    if name == "json":
        text = json.dumps(json.loads(text)).replace('{"', '\n{"').lstrip() + "\n"
    Path(__file__).with_name(f"lanl2dz.{name}").write_text(text)
