"""Keeps an integrator for each grid in use."""

import os
from typing import Any, NamedTuple

import numpy as np
from pyscf import gto, lib
from pyscf.dft import gen_grid

from .. import Integrator, Partition, Quadrature
from ._grids import own_partition
from ._system import Array, basis_of, fingerprint, molecule_of

# One each for `grids`, `nlcgrids` and `second_grids`.
_KEPT = 3


class _Entry(NamedTuple):
    integrator: Integrator
    system: Any
    coords: Array
    weights: Array
    partition: Partition | None


class Integrators:
    """Compares by content, as PySCF and its users both replace arrays and change them in place."""

    def __init__(self, backend: str, tolerance: float) -> None:
        self._backend, self._tolerance = backend, tolerance
        self._host: Any = None
        self._entries: list[_Entry] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Integrators, (self._backend, self._tolerance)

    def on(self, mol: gto.Mole, grids: gen_grid.Grids, partition: Partition | None = None) -> Integrator:
        """With a `partition`, the integrator has that one for its weight derivatives."""
        if grids.coords is None:
            grids.build(with_non0tab=True)
        if self._host != (host := (os.getpid(), lib.num_threads())):
            self._host, self._entries = host, []
        current = [entry for entry in self._entries if entry.system == fingerprint(mol)]
        entry = next((entry for entry in current if _fits(entry, grids, partition)), None)
        entry = entry or self._make(mol, grids)
        self._entries = [entry, *(other for other in current if other is not entry)][:_KEPT]
        return entry.integrator

    def _make(self, mol: gto.Mole, grids: gen_grid.Grids) -> _Entry:
        points, partition = Quadrature(grids.coords, grids.weights), own_partition(mol, grids)
        try:
            points = points.with_parents(grids.atm_idx, grids.quadrature_weights, partition)  # type: ignore[arg-type]
        except (TypeError, ValueError):
            # The user has set the points, or a partition of their own.
            partition = None
        integrator = Integrator(
            molecule_of(mol),
            basis_of(mol),
            grid=points,
            backend=self._backend,
            tolerance=self._tolerance,
            threads=lib.num_threads(),
            device_of=self._entries[0].integrator if self._entries else None,
        )
        lib.logger.info(grids, "xc-integrate: %s backend (%s)", integrator.backend, integrator.device)
        return _Entry(
            integrator, fingerprint(mol), np.array(grids.coords), np.array(grids.weights), partition
        )


def _fits(entry: _Entry, grids: gen_grid.Grids, partition: Partition | None) -> bool:
    return (
        partition in (None, entry.partition)
        and np.array_equal(entry.weights, grids.weights)
        and np.array_equal(entry.coords, grids.coords)
    )
