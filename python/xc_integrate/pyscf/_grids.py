"""PySCF's grids, with the same points in the same order, built sooner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyscf import gto, lib
from pyscf.data import elements
from pyscf.dft import gen_grid, radi

from .. import Partition, Quadrature
from ._system import Array, molecule_of

_SCHEMES = {gen_grid.original_becke: "becke", gen_grid.stratmann: "ssf", gen_grid.becke_lko: "lko"}
_RADIUS_POWERS = {radi.becke_atomic_radii_adjust: 1.0, radi.treutler_atomic_radii_adjust: 0.5}

# The library gives no cell to a ghost that is closer than this to another atom; PySCF does.
_LEAST_DISTANCE_BOHR = 0.16


def partition_of(mol: gto.Mole, radii_adjust: Any, atomic_radii: Any, becke_scheme: Any) -> Partition | None:
    """The partition that these settings of a grid mean, if the library has it."""
    close_pairs = np.count_nonzero(gto.inter_distance(mol) < _LEAST_DISTANCE_BOHR) - mol.natm
    if becke_scheme not in _SCHEMES or close_pairs:
        return None
    if not callable(radii_adjust) or atomic_radii is None:
        return Partition(_SCHEMES[becke_scheme])
    numbers = [gto.charge(elements._std_symbol_without_ghost(symbol)) for symbol in mol.elements]
    radii = np.asarray(atomic_radii)[numbers]
    if radii_adjust not in _RADIUS_POWERS or np.any(radii <= 0):
        return None
    return Partition(_SCHEMES[becke_scheme], radii ** _RADIUS_POWERS[radii_adjust])


def own_partition(mol: gto.Mole, grids: gen_grid.Grids) -> Partition | None:
    return partition_of(mol, grids.radii_adjust, grids.atomic_radii, grids.becke_scheme)


class Grids(gen_grid.Grids):
    """Replaces the two slow steps of a build: the partition and the sort."""

    def get_partition(
        self,
        mol: gto.Mole,
        atom_grids_tab: Any = None,
        radii_adjust: Any = None,
        atomic_radii: Any = radi.BRAGG_RADII,
        becke_scheme: Any = gen_grid.original_becke,
        concat: bool = True,
    ) -> Any:
        partition = partition_of(mol, radii_adjust, atomic_radii, becke_scheme)
        if partition is None or atom_grids_tab is None or not concat:
            return super().get_partition(
                mol, atom_grids_tab, radii_adjust, atomic_radii, becke_scheme, concat
            )
        offsets, volumes = zip(
            *(atom_grids_tab[mol.atom_symbol(atom)] for atom in range(mol.natm)), strict=True
        )
        atoms = np.repeat(np.arange(mol.natm), [len(volume) for volume in volumes])
        coords = np.vstack([own + centre for own, centre in zip(offsets, mol.atom_coords(), strict=True)])
        lone = Quadrature(coords, np.hstack(volumes))
        return coords, lone.partitioned(molecule_of(mol), atoms, partition, threads=lib.num_threads()).weights

    def build(
        self, mol: gto.Mole | None = None, with_non0tab: bool = False, sort_grids: bool = True, **kwargs: Any
    ) -> "Grids":
        mol = self.mol if mol is None else mol
        super().build(mol, with_non0tab=False, sort_grids=False, **kwargs)
        if sort_grids:
            # The padding stays at the end.
            order = _order_by_box(mol, self.coords[: np.count_nonzero(self.atm_idx >= 0)])
            for values in (self.coords, self.weights, self.atm_idx, self.quadrature_weights):
                values[: len(order)] = values.take(order, axis=0)
        if with_non0tab:
            self.non0tab = self.screen_index = self.make_mask(mol, self.coords)
        return self


def _order_by_box(mol: gto.Mole, coords: Array) -> NDArray[np.intp]:
    """The order of `gen_grid.arg_group_grids`, from a sort of one number a box and not of three."""
    low = mol.atom_coords().min(axis=0) - gen_grid.GROUP_BOUNDARY_PENALTY
    span = mol.atom_coords().max(axis=0) + gen_grid.GROUP_BOUNDARY_PENALTY - low
    numbers = np.zeros(len(coords))
    for axis in range(3):
        count = round(span[axis] * (1 / gen_grid.GROUP_BOX_SIZE))
        box = np.floor((coords[:, axis] - low[axis]) * (1 / (span[axis] / count))).clip(-1, count)
        numbers = numbers * (count + 2) + box + 1
    # NumPy sorts 16-bit numbers by radix.
    return numbers.astype(np.min_scalar_type(int(numbers.max()))).argsort(kind="stable")
