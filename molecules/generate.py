"""Writes the example molecules: conformers from SMILES, relaxed with the MMFF94 force field. Needs rdkit."""

from pathlib import Path

from rdkit import Chem
from rdkit.Chem import AllChem, rdMolDescriptors, rdMolTransforms

SMILES = {
    "water": "O",
    "methyl": "[CH3]",
    "benzene": "c1ccccc1",
    "vitamin-c": "OC[C@H](O)[C@H]1OC(=O)C(O)=C1O",
    "caffeine": "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
    "progesterone": "CC(=O)[C@H]1CC[C@H]2[C@@H]3CCC4=CC(=O)CC[C@]4(C)[C@H]3CC[C@]12C",
}

for name, smiles in SMILES.items():
    molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
    AllChem.EmbedMultipleConfs(molecule, numConfs=10, randomSeed=1)
    energies = [energy for _, energy in AllChem.MMFFOptimizeMoleculeConfs(molecule, maxIters=5000)]
    conformer = molecule.GetConformer(energies.index(min(energies)))
    rdMolTransforms.CanonicalizeConformer(conformer, ignoreHs=False)
    lines = [str(molecule.GetNumAtoms()), f"{name}, {rdMolDescriptors.CalcMolFormula(molecule)}, in Angstrom"]
    for atom, position in zip(molecule.GetAtoms(), conformer.GetPositions()):
        lines.append(f"{atom.GetSymbol():2}" + "".join(f"{x:z11.4f}" for x in position))
    (Path(__file__).parent / f"{name}.xyz").write_text("\n".join(lines) + "\n")
