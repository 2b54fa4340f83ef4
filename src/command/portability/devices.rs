//! `xc-integrate devices`.

use xc_integrate::InstructionSet;
use xc_integrate_gpu::{AdapterReport, GpuUnavailable, Tuning, survey_adapters};

pub fn execute() -> String {
    let adapters = survey_adapters();
    let sets: Vec<_> = InstructionSet::available().map(|set| set.to_string()).collect();
    let choice = match (adapters.is_empty(), adapters.iter().any(|report| report.is_chosen)) {
        (true, _) => format!("yes: {}", GpuUnavailable::NoAdapter),
        (false, false) => "yes: no adapter is fit for the work".to_owned(),
        (false, true) => "for jobs that do not suit the GPU".to_owned(),
    };
    let processor = [
        ("instructions", sets.join(", ")),
        ("threads", rayon::current_num_threads().to_string()),
        ("precision", "f64 and f32".to_owned()),
        ("auto takes it", choice),
    ];
    let blocks =
        [block(&super::processor_name(), &processor)].into_iter().chain(adapters.iter().map(adapter));
    blocks.collect::<Vec<_>>().join("\n\n")
}

fn adapter(report: &AdapterReport) -> String {
    let precision = if report.adapter.has_f64() { "f64 and f32" } else { "f32; the CPU does the f64 tiles" };
    let self_test = report.self_test.as_ref().map_or_else(ToString::to_string, |()| "passed".to_owned());
    let lines = [
        ("driver", report.adapter.driver()),
        ("precision", precision.to_owned()),
        ("self-test", self_test),
        ("tuned", if Tuning::cached(&report.adapter).is_some() { "yes" } else { "no" }.to_owned()),
        ("auto takes it", format!("{}: {}", if report.is_chosen { "yes" } else { "no" }, report.reason)),
    ];
    block(report.adapter.name(), &lines)
}

fn block(title: &str, lines: &[(&str, String)]) -> String {
    lines.iter().fold(title.to_owned(), |text, (name, value)| format!("{text}\n  {name:15}{value}"))
}
