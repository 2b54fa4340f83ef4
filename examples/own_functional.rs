//! A functional that the library lacks, written once and run on the CPU and on a GPU.
//!
//! Without a GPU: `scripts/with-lavapipe cargo run --release --example own_functional`.

use xc_integrate::{
    Backend, BasisSet, Channel, Expression, Family, Functional, Integrator, LengthUnit, Settings, parse_xyz,
    superposed_atoms,
};

/// The factor on local exchange of Wu and Cohen, Phys. Rev. B 73, 235116 (2006).
fn wu_cohen(total: Channel<'_>) -> Expression<'_> {
    let (kappa, mu, expansion) = (0.804, 0.2195149727645171, 10.0 / 81.0);
    let c = 146.0 / 2025.0 * 4.0 / 9.0 - 73.0 / 405.0 * 2.0 / 3.0 + (mu - expansion);
    let p = total.reduced_gradient_squared();
    let x = expansion * p + (mu - expansion) * p * (-p).exp() + (c * p * p).ln_1p();
    1.0 + kappa - kappa / (1.0 + x / kappa)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Only the energy is written: spin, screening, derivatives and the shader are made from it.
    let exchange = Functional::custom("wc_x", Family::Gga, |gas| gas.exchange(wu_cohen));
    let functional = Functional::mixture(&[(1.0, exchange), (1.0, "pbe_c".parse()?)])?;

    let molecule = parse_xyz("O 0 0 0.117\nH 0 0.757 -0.469\nH 0 -0.757 -0.469", LengthUnit::Angstrom)?;
    let basis_set = BasisSet::bundled("def2-svp")?;
    let basis = basis_set.for_molecule(&molecule, None)?;
    let guess = superposed_atoms(&molecule, &basis, |element| basis_set.core_potential(element))?;

    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut integrator = Integrator::new(&molecule, &basis, &Settings::default().with_backend(backend))?;
        let result = integrator.exc_vxc(&functional, guess.total())?;
        println!(
            "{functional} on the {backend}: Exc = {:.10}, Vxc[0, 0] = {:.10}",
            result.exc,
            result.vxc[[0, 0]]
        );
    }
    Ok(())
}
