"""Exchange-correlation integration for Gaussian-basis density functional theory, on CPUs and GPUs.

Make an `Integrator` once a geometry, and call it in each SCF iteration. Lengths are in bohr and energies in
hartree. For PySCF, `xc_integrate.pyscf.accelerate` does it all.
"""

from ._native import (
    ANGSTROM_PER_BOHR,
    VERSION,
    Basis,
    Callback,
    Energy,
    ExcGradient,
    ExcVxc,
    Functional,
    Grid,
    Integrator,
    Kernel,
    Molecule,
    Orbitals,
    Partition,
    Quadrature,
    Shell,
    Vv10,
    read_wavefunction,
)

__version__ = VERSION

__all__ = [
    "ANGSTROM_PER_BOHR",
    "Basis",
    "Callback",
    "Energy",
    "ExcGradient",
    "ExcVxc",
    "Functional",
    "Grid",
    "Integrator",
    "Kernel",
    "Molecule",
    "Orbitals",
    "Partition",
    "Quadrature",
    "Shell",
    "Vv10",
    "read_wavefunction",
]
