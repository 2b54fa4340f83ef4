"""What PySCF means by a functional's name."""

from typing import Any, Literal

import numpy as np
from pyscf.dft import libxc, numint

from .. import Callback, Functional
from ._system import Array, Unsupported

Family = Literal["lda", "gga", "mgga"]

_FAMILIES: dict[str, Family] = {"LDA": "lda", "GGA": "gga", "MGGA": "mgga"}

# Libxc's HSE03 and HSE06. PySCF gives a user's omega to their full-range exchange too, and the library does not.
_HSE = {427, 428}


def family_of(ni: numint.NumInt, xc_code: Any) -> Family:
    kind = ni._xc_type(xc_code)
    if kind not in _FAMILIES:
        raise Unsupported(f"the functional is of type {kind}")
    return _FAMILIES[kind]


def semilocal_part(ni: numint.NumInt, xc_code: Any) -> Functional | Callback:
    """The library's own functional if it has the same Libxc terms; else PySCF evaluates it at each point."""
    family = family_of(ni, xc_code)
    if "eval_xc_eff" in vars(ni):
        raise Unsupported("eval_xc_eff has been replaced")
    own = _own_functional(ni, xc_code)
    return own or Callback(family, lambda variables, _order: _evaluate(ni, xc_code, variables))


def _own_functional(ni: numint.NumInt, xc_code: Any) -> Functional | None:
    is_registered = xc_code in libxc._CUSTOM_FUNC_R or xc_code in libxc._CUSTOM_FUNC_U
    if ni.libxc is not libxc or is_registered or "eval_xc1" in vars(ni):
        return None
    (_, _, named_omega), terms = libxc.parse_xc(xc_code)
    omega = (named_omega if ni.omega is None else ni.omega) or None
    if omega and _HSE.intersection(number for number, _ in terms):
        return None
    try:
        return Functional.from_libxc(
            [(weight, number) for number, weight in terms], omega=omega
        ).without_vv10()
    except ValueError:
        return None


def _evaluate(ni: numint.NumInt, xc_code: Any, variables: dict[str, Array]) -> dict[str, Array]:
    rows = [variables["rho"].T]
    if "sigma" in variables:
        rows += _gradients(variables["sigma"].T)
    if "tau" in variables:
        rows.append(variables["tau"].T)
    rho = np.stack(rows, axis=1) if len(rows) > 1 else rows[0]
    spin = len(rho) - 1
    values = ni.eval_xc1(xc_code, np.ascontiguousarray(rho if spin else rho[0]), spin, 1, ni.omega)
    parts = np.split(values.T, np.cumsum([1, 2, 3] if spin else [1, 1, 1]), axis=1)
    return dict(zip(["zk", "vrho", "vsigma", "vtau"], parts, strict=True))


def _gradients(sigma: Array) -> list[Array]:
    """The x, y and z components, for each spin, of some gradients that have these dot products."""
    x, y, z = np.sqrt(sigma[::2]), np.zeros_like(sigma[::2]), np.zeros_like(sigma[::2])
    if len(x) == 2:
        along = np.divide(sigma[1], x[0], out=np.zeros_like(x[0]), where=x[0] > 0).clip(-x[1], x[1])
        x[1], y[1] = along, np.sqrt(x[1] ** 2 - along**2)
    return [x, y, z]
