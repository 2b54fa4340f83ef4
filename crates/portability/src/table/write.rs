//! Writes a table as one CSV file.

use std::io;

use super::{PEAK_COLUMNS, REQUIRED_COLUMNS, STAGE_COLUMNS, Table};

impl Table {
    /// Each coverage stands in the `coverage` column of the first row that has its key.
    pub fn write_csv(&self, target: impl io::Write) -> io::Result<()> {
        let (mut writer, stages) = (csv::Writer::from_writer(target), self.stage_names());
        let mut header = [&REQUIRED_COLUMNS[..], &["arch eff"], &PEAK_COLUMNS].concat();
        let by_stage: Vec<_> =
            stages.iter().flat_map(|stage| STAGE_COLUMNS.map(|column| format!("{stage}{column}"))).collect();
        header.extend(by_stage.iter().map(String::as_str).chain(["coverage_key", "coverage"]));
        writer.write_record(header)?;
        let mut unwritten = self.coverages.clone();
        for row in &self.rows {
            let peaks = row.peaks.map(|peaks| {
                let (cache, memory) = (peaks.cache_bytes_a_second, peaks.memory_bytes_a_second);
                [peaks.double_flops_a_second, peaks.single_flops_a_second, cache, memory]
            });
            let work = stages.iter().map(|&name| {
                let stage = row.stages.iter().find(|stage| stage.name == name)?;
                Some([stage.seconds, stage.double_flops, stage.single_flops, stage.bytes])
            });
            let groups = [peaks]
                .into_iter()
                .chain(work)
                .flat_map(|group| group.map_or([None; 4], |all| all.map(Some)));
            let numbers = [row.fom, row.architectural_efficiency].into_iter().chain(groups);
            let key = row.coverage_key.clone().unwrap_or_default();
            let coverage = unwritten.remove(&key).map(|coverage| coverage.to_json()).unwrap_or_default();
            let names = [&row.problem, &row.platform, &row.application].map(String::clone);
            let numbers =
                numbers.map(|number| number.map(|number| format!("{number:.4e}")).unwrap_or_default());
            writer.write_record(names.into_iter().chain(numbers).chain([key, coverage]))?;
        }
        writer.flush()
    }
}
