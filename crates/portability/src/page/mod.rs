//! The report: one HTML page that needs no other file.

mod efficiency;
mod stages;

use html_escape::encode_text;
use plotters::style::RGBColor;

use crate::charts::colour;
use crate::{Comparison, Merit, Table};

const DEFINITIONS: &str = "<p>An application's <b>efficiency</b> on a platform compares it with the best \
    application there, so it is 100% by construction where it ran alone. Its <b>architectural efficiency</b> is \
    its share of the platform's peak. <b>PP</b> is the harmonic mean of either over a set of platforms, and 0 if \
    the application failed or did not run on one of them. <b>Code divergence</b> is the mean share of source lines \
    that two platforms do not have in common, and convergence is 1 minus that.</p>";

/// Every problem's tables and charts. The table must be within the limits that reading enforces.
pub fn html_page(table: &Table, merit: Merit) -> String {
    let legend = Legend {
        platforms: table.names(|row| &row.platform),
        applications: table.names(|row| &row.application),
        stages: table.stage_names(),
    };
    let platform = |name: &&str| format!("<li><b>{}</b> {}</li>", legend.letter(name), encode_text(name));
    let platforms: String = legend.platforms.iter().map(platform).collect();
    let section = |problem: &str| {
        let comparison = Comparison::new(table, problem, merit);
        let (efficiency, stages) =
            (efficiency::section(&comparison, &legend, merit), stages::section(&comparison, &legend));
        format!("<h2>{}</h2>\n{efficiency}{stages}", encode_text(problem))
    };
    let sections: String = table.names(|row| &row.problem).into_iter().map(section).collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Performance portability</title>\n<style>\n{}</style>\n<h1>Performance portability</h1>\n\
         {DEFINITIONS}\n<ul class=\"platforms\">{platforms}</ul>\n{sections}</html>\n",
        include_str!("style.css")
    )
}

/// Gives each name the same letter or colour throughout the page.
struct Legend<'a> {
    platforms: Vec<&'a str>,
    applications: Vec<&'a str>,
    stages: Vec<&'a str>,
}

impl Legend<'_> {
    fn letter(&self, platform: &str) -> char {
        ('A'..='Z').chain('a'..='z').nth(place(&self.platforms, platform)).unwrap_or('?')
    }

    fn application_colour(&self, application: &str) -> RGBColor {
        colour(place(&self.applications, application))
    }

    fn stage_colour(&self, stage: &str) -> RGBColor {
        colour(place(&self.stages, stage))
    }
}

fn place(names: &[&str], name: &str) -> usize {
    names.iter().position(|known| *known == name).expect("the legend has all of the table's names")
}

/// A name as HTML, after a square of its colour.
fn coloured(name: &str, RGBColor(red, green, blue): RGBColor) -> String {
    format!(
        "<span class=\"swatch\" style=\"background: rgb({red} {green} {blue})\"></span>{}",
        encode_text(name)
    )
}

/// The cells are HTML.
fn html_table(header: &[String], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |tag: &str, cells: &[String]| {
        format!(
            "<tr>{}</tr>\n",
            cells.iter().map(|cell| format!("<{tag}>{cell}</{tag}>")).collect::<String>()
        )
    };
    let rows: String = rows.into_iter().map(|row| line("td", &row)).collect();
    format!("<table>\n{}{rows}</table>\n", line("th", header))
}

fn figure(content: &str, caption: &str) -> String {
    format!("<figure><figcaption>{caption}</figcaption>\n{content}</figure>\n")
}

fn percent(share: f64) -> String {
    format!("{}%", rounded(100.0 * share, 2))
}

/// To at least so many significant digits.
fn rounded(value: f64, digits: i32) -> String {
    match value {
        0.0 => "0".to_owned(),
        1e-4..1e6 => format!("{value:.*}", (digits - 1 - value.log10().floor() as i32).max(0) as usize),
        _ => format!("{value:.*e}", digits as usize - 1),
    }
}
