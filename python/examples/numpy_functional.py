"""A functional in a few lines of NumPy: PBE exchange, between the two halves of a build."""

import numpy as np

import xc_integrate as xc

molecule = xc.Molecule.parse("O 0 0 0.117\nH 0 0.757 -0.469\nH 0 -0.757 -0.469")
basis = xc.Basis.load("def2-svp", molecule)
density = basis.superposed_atoms(molecule)
integrator = xc.Integrator(molecule, basis, grid="fine")

variables = integrator.density_on_grid("gga", density)[0]
rho, gradient = variables[0].clip(1e-14), variables[1:]

# Perdew, Burke and Ernzerhof, Phys. Rev. Lett. 77, 3865 (1996), eq. 14.
kappa, mu = 0.804, 0.2195149727645171
local = -0.75 * np.cbrt(3 / np.pi) * rho ** (4 / 3)
scale = 1 / (4 * (3 * np.pi**2) ** (2 / 3) * rho ** (8 / 3))
s2 = scale * (gradient**2).sum(axis=0)
energy = local * (1 + kappa - kappa / (1 + mu * s2 / kappa))
by_s2 = local * mu / (1 + mu * s2 / kappa) ** 2
by_rho, by_gradient = (4 * energy - 8 * by_s2 * s2) / (3 * rho), 2 * by_s2 * scale * gradient

exc = integrator.quadrature().weights @ energy
vxc = integrator.potential_matrices([[by_rho, *by_gradient]])[0]

built_in = integrator.exc_vxc("pbe_x", density)
print(f"Ex = {exc:.8f} hartree")
print(f"against the built-in: {abs(exc - built_in.exc):.0e} in Ex, {abs(vxc - built_in.vxc).max():.0e} in Vx")
