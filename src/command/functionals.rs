//! `--list-functionals`.

use xc_integrate::{Family, Functional, FunctionalError};

use super::report::table::{cells, table};

/// The whole functionals, then the parts for mixtures.
pub fn list() -> Result<String, FunctionalError> {
    let wholes = Functional::names().map(str::parse).collect::<Result<Vec<Functional>, _>>()?;
    let heading =
        cells(["functional", "family", "exact exchange", "omega", "VV10 b, C", "MP2 ss, os", "dispersion"]);
    let parts: Vec<_> = Functional::part_names().collect();
    let lines: Vec<_> = parts
        .chunks(4)
        .map(|names| names.iter().map(|name| format!("{name:20}")).collect::<String>())
        .collect();
    Ok(format!(
        "{}\n\nExc leaves out exact exchange (short range, long range), MP2 (same and opposite spin) and dispersion.\n\n\
         Parts for mixtures, such as \"0.25*hf + 0.75*pbe_x + pbe_c\" or \"b88,lyp\":\n{}",
        table(heading, wholes.iter().map(row)),
        lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n"),
    ))
}

fn row(functional: &Functional) -> Vec<String> {
    let family = match functional.family() {
        Family::Lda => "LDA",
        Family::Gga => "GGA",
        Family::MetaGga => "meta-GGA",
        Family::Laplacian => "Laplacian",
    };
    let exchange = functional.exact_exchange();
    let columns = [
        Some(functional.name().to_owned()),
        Some(family.to_owned()),
        match functional.omega() {
            Some(_) => Some(format!("{}, {}", exchange.short_range, exchange.long_range)),
            None => (exchange.short_range != 0.0).then(|| exchange.short_range.to_string()),
        },
        functional.omega().map(|omega| omega.to_string()),
        functional.vv10().map(|vv10| format!("{}, {}", vv10.b, vv10.c)),
        functional.perturbative().map(|shares| format!("{}, {}", shares.same_spin, shares.opposite_spin)),
        functional.dispersion().map(str::to_owned),
    ];
    columns.map(Option::unwrap_or_default).into()
}
