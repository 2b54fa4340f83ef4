"""Stands in for `mf._numint`. Names and signatures are PySCF's, whose callers pass arguments by position."""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from pyscf import gto, lib
from pyscf.dft import numint

from .. import Callback, Functional, Orbitals, Vv10
from ._functionals import family_of, semilocal_part
from ._integrators import Integrators
from ._system import Array, Unsupported, densities, real_part


def _or_pyscf(method: Callable[..., Any]) -> Callable[..., Any]:
    """Runs PySCF's method of the same name where this one raises `Unsupported`."""

    @functools.wraps(method)
    def attempt(self: "NumInt", mol: gto.Mole, *args: Any, **kwargs: Any) -> Any:
        try:
            return method(self, mol, *args, **kwargs)
        except Unsupported as reason:
            self.report(mol, f"PySCF integrates, because {reason}")
        return getattr(numint.NumInt, method.__name__)(self, mol, *args, **kwargs)

    return attempt


class NumInt(numint.NumInt):
    """Whatever is not overridden here, the functionals' metadata included, stays PySCF's."""

    def __init__(self, stock: numint.NumInt, backend: str, tolerance: float) -> None:
        self.__dict__.update(vars(stock))
        self.integrators = Integrators(backend, tolerance)
        self._reported: set[str] = set()

    def report(self, mol: gto.Mole, message: str) -> None:
        """Logs each message once."""
        if message not in self._reported:
            self._reported.add(message)
            lib.logger.note(mol, "xc-integrate: %s", message)

    def integrand(self, mol: gto.Mole, xc_code: Any) -> Functional | Callback:
        integrand = semilocal_part(self, xc_code)
        if isinstance(integrand, Callback):
            self.report(mol, f"PySCF evaluates the functional {xc_code} at each point")
        return integrand

    def block_loop(self, mol: gto.Mole, *args: Any, **kwargs: Any) -> Any:
        self.report(
            mol, f"PySCF does the integration that {sys._getframe(1).f_globals.get('__name__')} needs"
        )
        return super().block_loop(mol, *args, **kwargs)

    @_or_pyscf
    def nr_rks(
        self, mol: gto.Mole, grids: Any, xc_code: Any, dms: Any, relativity: int = 0, hermi: int = 1, *_: Any,
        **__: Any,
    ) -> tuple[Any, Any, Any]:  # fmt: skip
        integrand, integrator = self.integrand(mol, xc_code), self.integrators.on(mol, grids)
        builds = [integrator.exc_vxc(integrand, density) for density in densities(dms, hermi)]
        if len(builds) == 1:
            return np.float64(builds[0].electrons), np.float64(builds[0].exc), _like(dms, builds[0].vxc)
        electrons, exc, vxc = zip(*((build.electrons, build.exc, build.vxc) for build in builds), strict=True)
        return np.array(electrons), np.array(exc), _like(dms, vxc)

    @_or_pyscf
    def nr_uks(
        self, mol: gto.Mole, grids: Any, xc_code: Any, dms: Any, relativity: int = 0, hermi: int = 1, *_: Any,
        **__: Any,
    ) -> tuple[Any, Any, Any]:  # fmt: skip
        integrand, integrator = self.integrand(mol, xc_code), self.integrators.on(mol, grids)
        alpha, beta = numint._format_uks_dm(dms)
        pairs: Any = zip(densities(alpha, hermi), densities(beta, hermi), strict=True)
        builds = [integrator.exc_vxc(integrand, pair) for pair in pairs]
        if np.ndim(alpha) == 2:
            return np.array(builds[0].spin_electrons), np.float64(builds[0].exc), _like(dms, builds[0].vxc)
        electrons, exc, vxc = zip(*((one.spin_electrons, one.exc, one.vxc) for one in builds), strict=True)
        return np.transpose(electrons), np.array(exc), _like(dms, np.stack(vxc, axis=1))

    @_or_pyscf
    def nr_nlc_vxc(
        self, mol: gto.Mole, grids: Any, xc_code: Any, dm: Any, relativity: int = 0, hermi: int = 1, *_: Any,
        **__: Any,
    ) -> tuple[Any, Any, Any]:  # fmt: skip
        (density,) = densities(dm, hermi)
        parameters, share = self.vv10(xc_code)
        build = self.integrators.on(mol, grids).exc_vxc(parameters, density)
        return np.float64(build.electrons), np.float64(share * build.exc), share * build.vxc

    def vv10(self, xc_code: Any) -> tuple[Vv10, float]:
        """The nonlocal term of a functional, and its weight."""
        terms = self.nlc_coeff(xc_code)
        if len(terms) != 1:
            raise Unsupported(f"the functional has {len(terms)} VV10 terms")
        return Vv10(*terms[0][0]), terms[0][1]

    @_or_pyscf
    def get_rho(self, mol: gto.Mole, dm: Any, grids: Any, *_: Any, **__: Any) -> Array:
        (density,) = densities(dm, 1)
        return self.integrators.on(mol, grids).density_on_grid("lda", density)[0, 0]

    @_or_pyscf
    def cache_xc_kernel(
        self, mol: gto.Mole, grids: Any, xc_code: Any, mo_coeff: Any, mo_occ: Any, spin: int = 0, *_: Any,
        **__: Any,
    ) -> tuple[Any, Any, Any]:  # fmt: skip
        if np.iscomplexobj(mo_coeff[0]):
            raise Unsupported("the orbitals are complex")
        if np.ndim(mo_coeff[0]) == 1:
            return self._ground_state(mol, grids, xc_code, Orbitals(mo_coeff, mo_occ), spin)
        return self._ground_state(mol, grids, xc_code, list(map(Orbitals, mo_coeff, mo_occ)), spin)

    @_or_pyscf
    def cache_xc_kernel1(
        self, mol: gto.Mole, grids: Any, xc_code: Any, dm: Any, spin: int = 0, *_: Any, **__: Any
    ) -> tuple[Any, Any, Any]:
        return self._ground_state(mol, grids, xc_code, real_part(dm, 1), spin)

    def _ground_state(
        self, mol: gto.Mole, grids: Any, xc_code: Any, density: Any, spin: int
    ) -> tuple[Any, Any, Any]:
        family = family_of(self, xc_code)
        rho = self.integrators.on(mol, grids).density_on_grid(family, density)
        if spin == 1 and len(rho) == 1:
            rho = np.repeat(rho / 2, 2, axis=0)
        rho = rho[:, 0] if family == "lda" else rho
        rho = rho if spin == 1 else rho[0]
        _, vxc, fxc, _ = self.eval_xc_eff(xc_code, rho, deriv=2, xctype=family.upper(), spin=spin)
        return rho, vxc, fxc

    @_or_pyscf
    def nr_rks_fxc(
        self, mol: gto.Mole, grids: Any, xc_code: Any, dm0: Any, dms: Any, relativity: int = 0,
        hermi: int = 0, rho0: Any = None, vxc: Any = None, fxc: Any = None, *_: Any, **__: Any,
    ) -> Any:  # fmt: skip
        family_of(self, xc_code)
        if fxc is None:
            rho0, vxc, fxc = self.cache_xc_kernel1(mol, grids, xc_code, dm0, 0)
        return _like(dms, self._contract(mol, grids, 1, rho0, fxc, real_part(dms, hermi)))

    @_or_pyscf
    def nr_rks_fxc_st(
        self, mol: gto.Mole, grids: Any, xc_code: Any, dm0: Any, dms_alpha: Any, hermi: int = 0,
        singlet: bool = True, rho0: Any = None, vxc: Any = None, fxc: Any = None, *_: Any, **__: Any,
    ) -> Any:  # fmt: skip
        family_of(self, xc_code)
        if fxc is None:
            rho0, vxc, fxc = self.cache_xc_kernel1(mol, grids, xc_code, dm0, 1)
        fxc = fxc[0, :, 0] + fxc[0, :, 1] if singlet else fxc[0, :, 0] - fxc[0, :, 1]
        return _like(dms_alpha, self._contract(mol, grids, 1, rho0, fxc, real_part(dms_alpha, hermi)))

    @_or_pyscf
    def nr_uks_fxc(
        self, mol: gto.Mole, grids: Any, xc_code: Any, dm0: Any, dms: Any, relativity: int = 0,
        hermi: int = 0, rho0: Any = None, vxc: Any = None, fxc: Any = None, *_: Any, **__: Any,
    ) -> Any:  # fmt: skip
        family_of(self, xc_code)
        if fxc is None:
            rho0, vxc, fxc = self.cache_xc_kernel1(mol, grids, xc_code, dm0, 1)
        trials = np.stack([real_part(spin, hermi) for spin in numint._format_uks_dm(dms)], axis=-3)
        return _like(dms, np.moveaxis(self._contract(mol, grids, 2, rho0, fxc, trials), -3, 0))

    def _contract(self, mol: gto.Mole, grids: Any, spins: int, rho0: Any, fxc: Array, trials: Array) -> Array:
        """Reads `fxc` anew each time, as PySCF's response functions scale it in place."""
        integrator, (variables, points) = self.integrators.on(mol, grids), fxc.shape[-2:]
        # The density tells the screening where the kernel is large. A vanishing one assumes the worst.
        rho = np.full((1, points), 1e-300) if rho0 is None else np.reshape(rho0, (spins, -1, points))[:, 0]
        kernel = integrator.kernel_from_grid(fxc.reshape(spins, variables, spins, variables, points), rho)
        return integrator.contract(kernel, trials)


def _like(dms: Any, matrices: Any) -> Any:
    """Callers add to the result in place, so it must have the type of their matrices."""
    return np.ascontiguousarray(matrices, dtype=np.asarray(dms[0]).dtype)
