"""An SCF, its gradient and its excited states in PySCF, with the XC work done by xc-integrate."""

import pyscf

from xc_integrate.pyscf import accelerate

mol = pyscf.M(atom="O 0 0 0.117; H 0 0.757 -0.469; H 0 -0.757 -0.469", basis="def2-svp")
mf = accelerate(mol.RKS(xc="b3lyp").density_fit())
mf.kernel()
mf.Gradients().kernel()
mf.TDA().kernel(nstates=3)
