//! Reads mixtures such as `0.75*pbe_x + pbe_c` and `b88,lyp`.

use super::Entry;
use super::names::{Side, by_name};
use crate::FunctionalError;

const LONGEST_TEXT: usize = 2000;

/// The weight and entry of each term.
pub(crate) fn parse(text: &str) -> Result<Vec<(f64, &'static Entry)>, FunctionalError> {
    let syntax = || FunctionalError::Syntax(text.chars().take(100).collect());
    if text.len() > LONGEST_TEXT {
        return Err(syntax());
    }
    let plain = text.replace('−', "-");
    let sides = match plain.split_once(',') {
        Some((left, right)) => vec![(left, Some(Side::Exchange)), (right, Some(Side::Correlation))],
        None => vec![(&plain[..], None)],
    };
    let mut terms = Vec::new();
    for (sum, side) in sides.into_iter().filter(|(sum, _)| !sum.trim().is_empty()) {
        for term in split_terms(sum.trim()) {
            let (weight, name) = read_term(term).ok_or_else(syntax)?;
            terms.push((weight, by_name(name, side)?));
        }
    }
    // `1,5*pbe_x` may have a decimal comma, or be number 1 and five times exchange.
    if terms.is_empty() || has_decimal_comma(&plain) { Err(syntax()) } else { Ok(terms) }
}

fn has_decimal_comma(text: &str) -> bool {
    let is_whole = |word: Option<&str>| word.is_some_and(|word| word.parse::<u64>().is_ok());
    text.split_once(',').is_some_and(|(left, right)| {
        is_whole(left.rsplit(['+', '-', '*', ' ']).next())
            && is_whole(right.split_once('*').map(|(weight, _)| weight.trim_end()))
    })
}

/// Cuts before each sign. A hyphen is a sign beside a space or before a weight, and else part of a name.
fn split_terms(sum: &str) -> Vec<&str> {
    let (mut terms, mut start) = (Vec::new(), 0);
    for (index, sign) in sum.match_indices(['+', '-']).filter(|(index, _)| *index > 0) {
        let (before, after) = (&sum[start..index], &sum[index + 1..]);
        let in_exponent = before.ends_with(['e', 'E'])
            && format!("{}0", before.rsplit(['*', '+', '-', ' ']).next().unwrap_or(""))
                .parse::<f64>()
                .is_ok();
        let is_sign =
            sign == "+" || before.ends_with(' ') || after.starts_with(' ') || starts_with_weight(after);
        let follows_sign = matches!(before.trim(), "+" | "-");
        if is_sign && !in_exponent && !follows_sign {
            terms.push(before);
            start = index;
        }
    }
    terms.push(&sum[start..]);
    terms
}

/// Whether it starts like `0.5*b88`, and unlike the end of `b97-1*0.5`.
fn starts_with_weight(text: &str) -> bool {
    let fraction = |weight: &str| weight.contains('.');
    text.split_once('*').is_some_and(|(weight, rest)| {
        weight.trim().parse::<f64>().is_ok()
            && (fraction(weight) || rest.trim_start().starts_with(char::is_alphabetic))
    })
}

/// `name`, `weight*name` or `name*weight`, after an optional sign.
fn read_term(term: &str) -> Option<(f64, &str)> {
    let (sign, term) = match term.strip_prefix('-') {
        Some(rest) => (-1.0, rest),
        None => (1.0, term.strip_prefix('+').unwrap_or(term)),
    };
    let (weight, name) = match term.split_once('*').map(|(first, second)| (first.trim(), second.trim())) {
        None => (1.0, term.trim()),
        Some((first, second)) => match (first.parse::<f64>(), second.parse::<f64>()) {
            (Ok(weight), _) if !second.contains('.') => (weight, second),
            (_, Ok(weight)) => (weight, first),
            _ => return None,
        },
    };
    (!name.is_empty() && !name.contains(['*', ',', ' '])).then_some((sign * weight, name))
}
