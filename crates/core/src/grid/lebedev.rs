//! Quadrature on the unit sphere. Lebedev and Laikov, Doklady Mathematics 59, 477 (1999).

use std::sync::{LazyLock, OnceLock};

use super::GridError;

/// A direction and its share of the sphere.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub direction: [f64; 3],
    /// The weights of a rule sum to 1. Some rules have negative ones.
    pub weight: f64,
}

/// A rule that is exact for polynomials up to the degree `order`.
#[derive(Debug)]
pub(super) struct LebedevRule {
    pub order: usize,
    pub point_count: usize,
    orbits: &'static str,
    nodes: OnceLock<Vec<Node>>,
}

/// Every rule, smallest first. Only those in use are expanded.
static RULES: LazyLock<Vec<LebedevRule>> =
    LazyLock::new(|| include_str!("lebedev.txt").split("\nrule ").skip(1).map(LebedevRule::read).collect());

impl LebedevRule {
    /// The rule with exactly this many points.
    pub fn with_points(count: usize) -> Result<&'static Self, GridError> {
        let index = RULES.binary_search_by_key(&count, |rule| rule.point_count).map_err(|above| {
            let around = &RULES[above.saturating_sub(1)..RULES.len().min(above + 1)];
            let nearest = around.iter().map(|rule| rule.point_count).collect();
            GridError::NoLebedevRule { found: count, nearest }
        })?;
        Ok(&RULES[index])
    }

    /// The smallest rule of this order or more, or else the largest of all.
    pub fn reaching_order(order: usize) -> &'static Self {
        &RULES[RULES.partition_point(|rule| rule.order < order).min(RULES.len() - 1)]
    }

    /// The rule before this one, or else the smallest of all.
    pub fn next_smaller(&self) -> &'static Self {
        &RULES[RULES.partition_point(|rule| rule.order < self.order).saturating_sub(1)]
    }

    /// The nodes, orbit by orbit.
    pub fn nodes(&self) -> &[Node] {
        self.nodes.get_or_init(|| self.orbits.lines().flat_map(|line| orbit(numbers(line))).collect())
    }

    fn read(text: &'static str) -> Self {
        let (heading, orbits) = text.split_once('\n').expect("a rule has a heading and orbits");
        let [order, point_count] = numbers(heading).map(|number| number as usize);
        Self { order, point_count, orbits, nodes: OnceLock::new() }
    }
}

fn numbers<const COUNT: usize>(line: &str) -> [f64; COUNT] {
    let mut numbers = line.split_whitespace().flat_map(str::parse);
    std::array::from_fn(|_| numbers.next().expect("the built-in table is well formed"))
}

/// The distinct images of a point under the 48 symmetries of the octahedron.
fn orbit([x, y, z, weight]: [f64; 4]) -> impl Iterator<Item = Node> {
    let mut images = Vec::new();
    for [x, y, z] in [[x, y, z], [x, z, y], [y, x, z], [y, z, x], [z, x, y], [z, y, x]] {
        for signs in 0..8 {
            let signed = |value: f64, bit: u8| if signs & bit == 0 { value } else { -value };
            let image = [signed(x, 1), signed(y, 2), signed(z, 4)];
            if !images.contains(&image) {
                images.push(image);
            }
        }
    }
    images.into_iter().map(move |direction| Node { direction, weight })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean over a rule of each Legendre polynomial of the angle to `axis`, from degree 0 up.
    fn legendre_means(rule: &LebedevRule, axis: nalgebra::Vector3<f64>) -> Vec<f64> {
        let mut means = vec![0.0; rule.order + 2];
        for node in rule.nodes() {
            let cosine = axis.dot(&nalgebra::Vector3::from(node.direction));
            let (mut previous, mut current) = (0.0, 1.0);
            for (degree, mean) in means.iter_mut().enumerate() {
                *mean += node.weight * current;
                let l = degree as f64;
                (previous, current) =
                    (current, ((2.0 * l + 1.0) * cosine * current - l * previous) / (l + 1.0));
            }
        }
        means
    }

    /// By the addition theorem, a random axis mixes all the spherical harmonics of one degree.
    #[test]
    fn every_rule_is_exact_to_its_order_and_no_further() {
        let mut random = fastrand::Rng::with_seed(1);
        assert_eq!(RULES.len(), 32);
        for rule in RULES.iter() {
            assert_eq!(rule.nodes().len(), rule.point_count);
            let mut error_past_order = 0.0_f64;
            for _ in 0..4 {
                let axis = nalgebra::Vector3::from_fn(|_, _| random.f64() - 0.5).normalize();
                let mut errors = legendre_means(rule, axis);
                errors[0] -= 1.0;
                error_past_order = error_past_order.max(errors.pop().unwrap().abs());
                for (degree, error) in errors.iter().enumerate() {
                    assert!(error.abs() < 1e-13, "{} points, degree {degree}: {error:e}", rule.point_count);
                }
            }
            assert!(error_past_order > 1e-6, "{} points: {error_past_order:e}", rule.point_count);
        }
    }
}
