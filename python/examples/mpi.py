"""One share of the grid for each rank: mpirun -n 4 python mpi.py"""

from mpi4py import MPI

import xc_integrate as xc

world = MPI.COMM_WORLD
molecule = xc.Molecule.parse("O 0 0 0.117\nH 0 0.757 -0.469\nH 0 -0.757 -0.469")
basis = xc.Basis.load("def2-svp", molecule)
density = basis.superposed_atoms(molecule)

integrator = xc.Integrator(molecule, basis, part=(world.rank, world.size), threads=1)
share = integrator.exc_vxc("pbe", density)
exc, vxc = world.allreduce(share.exc), share.vxc
world.Allreduce(MPI.IN_PLACE, vxc)

if world.rank == 0:
    print(f"Exc = {exc:.8f} hartree and Tr Vxc = {vxc.trace():.8f} hartree from {world.size} ranks")
