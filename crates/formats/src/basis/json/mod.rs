//! The Basis Set Exchange's JSON, in which each shell states its own form.

mod node;

use xc_integrate_core::basis::{Harmonics, Shell};
use xc_integrate_core::element::Element;

use super::CorePotential;
use super::contents::{Contents, Place, append, define};
use super::shell_table::{Contraction, numbered_shell};
use crate::error::{Fault, FileError, excerpt};
use crate::xyz::atom::labelled_element;
use node::Node;

pub fn parse(text: &str) -> Result<Contents, FileError> {
    let mut contents = Contents::default();
    for (key, entry) in Node::parse(text.trim_start_matches('\u{feff}'))?.required("elements")?.entries()? {
        let element =
            labelled_element(&key).ok_or_else(|| entry.locate(Fault::UnknownElement(excerpt(&key))))?;
        let mut shells = Vec::new();
        for table in entry.optional("electron_shells")?.map_or(Ok(Vec::new()), |list| list.items())? {
            append(&mut shells, read_shells(element, &table)?, element, &table)?;
        }
        if !shells.is_empty() {
            define(&mut contents.shells, element, shells, &entry)?;
        }
        if let Some(channels) = entry.optional("ecp_potentials")? {
            let potential =
                read_core_potential(element, &entry.required("ecp_electrons")?, &channels.items()?)?;
            define(&mut contents.core_potentials, element, potential, &entry)?;
        }
    }
    let above_p = contents.shells.values().flatten().filter(|shell| shell.angular_momentum() >= 2);
    let mut forms = above_p.map(Shell::harmonics);
    contents.harmonics = forms.next().filter(|&first| forms.all(|form| form == first));
    Ok(contents)
}

/// A shell for each list of coefficients: of one angular momentum, or of one each.
fn read_shells(element: Element, table: &Node) -> Result<Vec<Shell>, FileError> {
    let kind = table.required("function_type")?;
    let harmonics = match kind.word() {
        "gto" | "gto_spherical" => Harmonics::Spherical,
        "gto_cartesian" => Harmonics::Cartesian,
        _ => return Err(kind.locate(Fault::Unsupported("functions other than Gaussians"))),
    };
    let numbers = |items: Vec<Node>| items.iter().map(Node::number).collect::<Result<Vec<_>, _>>();
    let exponents = numbers(table.required("exponents")?.items()?)?;
    let (momenta, columns) = (table.required("angular_momentum")?.items()?, table.required("coefficients")?);
    let columns = if momenta.len() == 1 { columns.items()? } else { columns.exact_items(momenta.len())? };
    if columns.is_empty() {
        return Err(table.locate(Fault::Expected("a shell with coefficients")));
    }
    let shell = |(column, momentum): (&Node, &Node)| {
        let coefficients = numbers(column.exact_items(exponents.len())?)?;
        let contraction: Contraction = exponents.iter().copied().zip(coefficients).collect();
        numbered_shell(element, momentum.count()?, harmonics, &contraction)
            .map_err(|fault| table.locate(fault))
    };
    columns.iter().zip(momenta.iter().cycle()).map(shell).collect()
}

/// The channel of the highest angular momentum is the local part.
fn read_core_potential(
    element: Element,
    electrons: &Node,
    channels: &[Node],
) -> Result<CorePotential, FileError> {
    let mut potential = CorePotential::new(element, electrons.word(), electrons)?;
    let mut scalar = Vec::new();
    for channel in channels {
        if channel.required("ecp_type")?.word() == "scalar_ecp" {
            scalar.push((channel.required("angular_momentum")?.exact_items(1)?[0].count()?, channel));
        }
    }
    let local = scalar.iter().map(|&(momentum, _)| momentum).max();
    for (momentum, channel) in scalar {
        let powers = channel.required("r_exponents")?.items()?;
        let exponents = channel.required("gaussian_exponents")?.exact_items(powers.len())?;
        let coefficients = channel.required("coefficients")?.exact_items(1)?[0].exact_items(powers.len())?;
        for term in 0..powers.len() {
            let fields = [&powers, &exponents, &coefficients].map(|list| list[term].word());
            let own = Some(momentum).filter(|_| local != Some(momentum));
            potential.add_term(own, fields).map_err(|fault| channel.locate(fault))?;
        }
    }
    Ok(potential)
}
