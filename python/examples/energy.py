"""Exc, Vxc and forces of water, from the density of its free atoms."""

import xc_integrate as xc

molecule = xc.Molecule.parse("O 0 0 0.117\nH 0 0.757 -0.469\nH 0 -0.757 -0.469")
basis = xc.Basis.load("def2-svp", molecule)
density = basis.superposed_atoms(molecule)

integrator = xc.Integrator(molecule, basis)
result = integrator.exc_vxc("pbe", density)
print(f"Exc = {result.exc:.8f} hartree from {result.electrons:.6f} electrons; Vxc is {result.vxc.shape}")
print(integrator.gradient("pbe", density).gradient)
