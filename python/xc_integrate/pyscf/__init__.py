"""A drop-in for PySCF: `mf = accelerate(mol.RKS(xc="b3lyp").density_fit())`."""

from typing import Any, TypeVar

from pyscf import gto, lib, scf
from pyscf.dft import gen_grid, numint
from pyscf.grad import rks, roks, uks  # noqa: F401 (they give the SCF classes their `Gradients`)

from .. import Basis, Integrator, Molecule, Quadrature, Shell
from ._gradients import with_fast_xc
from ._grids import Grids
from ._numint import NumInt

__all__ = ["accelerate"]

MeanField = TypeVar("MeanField", bound=scf.hf.SCF)


def accelerate(mf: MeanField, *, backend: str = "auto", tolerance: float = 1e-9) -> MeanField:
    """Hands the exchange-correlation work of an RKS, UKS or ROKS object to xc-integrate, and returns it.

    The grid, the functional and every other setting stay PySCF's, and can still be changed. `backend` is
    "auto", "cpu" or "gpu". `tolerance` is the error allowed in Exc and in any element of Vxc, in hartree.
    Whatever xc-integrate lacks is left to PySCF, with a line in the log.
    """
    if any(base.__module__.startswith("gpu4pyscf") for base in type(mf).__mro__):
        raise TypeError("a GPU4PySCF object keeps its arrays on its own device: pass mf.to_cpu()")
    if not isinstance(mf, scf.hf.SCF):
        raise TypeError(f"expected a PySCF mean-field object such as mol.RKS(), not {type(mf).__name__}")
    _check_options(backend, tolerance)
    stock = getattr(mf, "_numint", None)
    if type(stock) not in (numint.NumInt, NumInt) or not isinstance(mf.mol, gto.Mole):
        lib.logger.note(mf, "xc-integrate: PySCF does all the work of this %s", type(mf).__name__)
        return mf

    mf._numint = NumInt(stock, backend, tolerance)
    for grids in (mf.grids, mf.nlcgrids):
        if type(grids) is gen_grid.Grids:
            grids.__class__ = Grids
    if mf.istype("_CIAH_SOSCF"):
        # The Newton solver builds its Fock matrices with the object that it wraps.
        is_shared = mf._scf._numint is stock
        accelerate(mf._scf, backend=backend, tolerance=tolerance)
        if is_shared:
            mf._numint = mf._scf._numint
    return _mix_in(mf)


class Accelerated:
    """Gives a mean-field class gradients whose exchange-correlation part is ours."""

    def nuc_grad_method(self) -> Any:
        return with_fast_xc(super().nuc_grad_method())  # type: ignore[misc]

    def Gradients(self) -> Any:
        return with_fast_xc(super().Gradients())  # type: ignore[misc]

    def density_fit(self, *args: Any, **kwargs: Any) -> Any:
        # Density fitting brings gradients of its own, so this class must come before it.
        return _mix_in(super().density_fit(*args, **kwargs))  # type: ignore[misc]

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        # Pickle cannot find a class that was made at run time.
        return _blank, (lib.drop_class(type(self), Accelerated),), *super().__reduce_ex__(protocol)[2:]


def _mix_in(mf: MeanField) -> MeanField:
    stock = lib.drop_class(type(mf), Accelerated) if isinstance(mf, Accelerated) else type(mf)
    return lib.set_class(mf, (Accelerated, stock))


def _blank(stock: Any) -> Any:
    return _mix_in(stock.__new__(stock))


def _check_options(backend: str, tolerance: float) -> None:
    """Raises now what the first SCF cycle would, after the integrals have been paid for."""
    molecule, basis = Molecule(["H"], [[0, 0, 0]]), Basis([[Shell(0, [1], [1])]])
    backend = "cpu" if backend == "auto" else backend
    Integrator(molecule, basis, grid=Quadrature([[0, 0, 0]], [1]), backend=backend, tolerance=tolerance)
