"""Nuclear gradients: PySCF does all but the exchange-correlation part."""

import copy
from typing import Any

from pyscf import gto, lib
from pyscf.dft import gen_grid
from pyscf.grad import rks, uks

from .. import Callback, Functional, Vv10
from ._grids import Grids, own_partition
from ._numint import NumInt
from ._system import Array, Unsupported, real_part


def with_fast_xc(gradients: Any) -> Any:
    if isinstance(gradients, AcceleratedGradients) or not isinstance(
        gradients, rks.Gradients | uks.Gradients
    ):
        return gradients
    return lib.set_class(gradients, (AcceleratedGradients, type(gradients)))


class AcceleratedGradients:
    """PySCF's `get_veff` gives matrices, and the library forces, so the two meet in `grad_elec`."""

    __name_mixin__ = "Accelerated"

    def grad_elec(
        self: Any, mo_energy: Any = None, mo_coeff: Any = None, mo_occ: Any = None, atmlst: Any = None
    ) -> Array:
        mf, stock = self.base, super(AcceleratedGradients, type(self)).grad_elec  # type: ignore[misc]
        if not isinstance(mf._numint, NumInt):
            return stock(self, mo_energy, mo_coeff, mo_occ, atmlst)
        try:
            xc_part = _xc_gradient(self, real_part(mf.make_rdm1(mo_coeff, mo_occ), 1))
        except Unsupported as reason:
            mf._numint.report(self.mol, f"PySCF integrates the gradient, because {reason}")
            return stock(self, mo_energy, mo_coeff, mo_occ, atmlst)
        helper = self.copy().set(grid_response=False)
        helper.get_veff = lambda *args: _coulomb_and_exchange(helper, *args)
        rest = stock(helper, mo_energy, mo_coeff, mo_occ, atmlst)
        del helper.get_veff
        return rest + (xc_part if atmlst is None else xc_part[list(atmlst)])


def _coulomb_and_exchange(gradients: Any, *args: Any) -> Any:
    """PySCF's `get_veff` for a functional that has the same exact exchange, but nothing to integrate."""
    mf = gradients.base.copy()
    mf._numint = copy.copy(mf._numint)
    mf._numint._xc_type = lambda _xc_code: "HF"
    mf.do_nlc = lambda: False
    with lib.temporary_env(gradients, base=mf):
        return type(gradients).get_veff(gradients, *args)


def _xc_gradient(gradients: Any, density: Array) -> Array:
    mf, mol, ni = gradients.base, gradients.mol, gradients.base._numint
    grids, nlcgrids = rks._initialize_grids(gradients)
    total = _term(ni, mol, grids, ni.integrand(mol, mf.xc), density, gradients.grid_response)
    if mf.do_nlc():
        parameters, share = ni.vv10(mf.xc if ni.is_nlc(mf.xc) else mf.nlc)
        total += share * _term(ni, mol, nlcgrids, parameters, density, gradients.grid_response)
    return total


def _term(
    ni: NumInt,
    mol: gto.Mole,
    grids: gen_grid.Grids,
    integrand: Functional | Callback | Vv10,
    density: Array,
    grid_response: bool,
) -> Array:
    partition = None
    if grid_response:
        partition = own_partition(mol, grids)
        if partition is None:
            raise Unsupported("the library lacks this grid's partition")
        # As in PySCF, weight derivatives are those of the grid's settings, whatever has become of its points.
        grids = lib.view(grids, Grids if type(grids) is gen_grid.Grids else type(grids)).build()
    integrator = ni.integrators.on(mol, grids, partition)
    return integrator.gradient(integrand, density, weight_derivatives=bool(grid_response)).gradient
