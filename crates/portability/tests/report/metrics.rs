use xc_integrate_portability::{Comparison, Coverage, Merit, divergence, portability};

use crate::{HEADER, table};

fn efficiencies(own: [&str; 5], best: [&str; 5], merit: Merit) -> Vec<f64> {
    let rows = (0..5).map(|at| format!("test,{at},own,{}\ntest,{at},best,{}\n", own[at], best[at]));
    let table = table(&[&(HEADER.to_owned() + &rows.collect::<String>())]);
    let comparison = Comparison::new(&table, "test", merit);
    assert_eq!(comparison.standings[1].efficiencies, [1.0; 5]);
    assert_eq!(comparison.common_platforms(), [0, 1, 2, 4]);
    comparison.standings[0].efficiencies.clone()
}

#[test]
fn application_efficiency_of_times_and_of_rates() {
    let times = efficiencies(["25", "12.5", "25", "", "5"], ["25", "10", "12.5", "5", "1"], Merit::Time);
    assert_eq!(times, [1.0, 0.8, 0.5, 0.0, 0.2]);
    let rates = efficiencies(["4", "8", "4", "0", "20"], ["4", "10", "8", "20", "100"], Merit::Rate);
    assert_eq!(rates, [1.0, 0.8, 0.5, 0.0, 0.2]);
}

#[test]
fn pp_is_the_harmonic_mean_and_zero_after_a_failure() {
    assert_eq!(portability(&[1.0, 0.8, 0.5, 1.0, 0.2]), 5.0 / 10.25);
    assert_eq!(portability(&[1.0, 0.8, 0.5, 0.0, 0.2]), 0.0);
}

#[test]
fn a_missing_row_is_a_failure_and_the_best_of_repeats_counts() {
    let table = table(&[&format!("{HEADER}p,x,a,4\np,x,a,2\np,x,a,\np,x,b,1\np,y,b,3\nq,z,a,1\n")]);
    let comparison = Comparison::new(&table, "p", Merit::Time);
    assert_eq!(comparison.platforms, ["x", "y"]);
    assert_eq!(comparison.standings[0].efficiencies, [0.5, 0.0]);
}

#[test]
fn code_divergence() {
    let coverage = |files: &[(&str, &str)]| {
        let mut coverage = Coverage::default();
        files.iter().for_each(|(file, id)| coverage.add(file, id, 0..10));
        coverage
    };
    let (foo, bar) = (("foo", "0"), ("bar", "1"));
    let (a, b, c) = (coverage(&[foo]), coverage(&[foo, bar]), coverage(&[bar]));
    assert_eq!(divergence(&[&a]), 0.0);
    assert_eq!(divergence(&[&a, &b]), 0.5);
    assert_eq!(divergence(&[&a, &coverage(&[("foo", "1")])]), 1.0);
    assert_eq!(divergence(&[&a, &b, &c]), 2.0 / 3.0);
}

#[test]
fn divergence_from_a_separate_coverage_file_leaves_out_unused_lines() {
    let file = |used: &str, unused: &str| {
        format!(
            r#""[{{""file"": ""f"", ""id"": ""0"", ""used_lines"": [{used}], ""unused_lines"": [{unused}]}}]""#
        )
    };
    let coverage =
        format!("coverage_key,coverage\nk,{}\nl,{}\n", file("1", "2, 3, 4"), file("1, 2, 3, 4", ""));
    let rows = "problem,platform,application,fom,coverage_key\np,x,a,1,k\np,y,a,1,l\np,x,b,1,k\np,y,b,1,\n";
    let table = table(&[rows, &coverage]);
    let standings = Comparison::new(&table, "p", Merit::Time).standings;
    assert_eq!([standings[0].divergence, standings[1].divergence], [Some(0.75), None]);
}
