//! Listing and choosing adapters.

use xc_integrate_gpu::{Gpu, GpuUnavailable, survey_adapters};

#[test]
fn the_survey_agrees_with_what_is_opened() {
    let reports = survey_adapters();
    assert_eq!(reports[0].self_test, Ok(()));
    assert!(reports.iter().all(|report| !(report.is_chosen && report.adapter.is_software())));
    let chosen: Vec<_> =
        reports.iter().filter(|report| report.is_chosen).map(|report| report.adapter.name()).collect();
    match Gpu::open_nth(0, false) {
        Ok(gpu) => assert_eq!(chosen, [gpu.adapter().name()]),
        Err(why) => assert!(chosen.is_empty() && matches!(why, GpuUnavailable::Software { .. }), "{why}"),
    }
}

#[test]
fn more_processes_than_adapters_share_them() {
    assert_eq!(Gpu::open_nth(1000, true).unwrap().description(), Gpu::open_any().unwrap().description());
}
