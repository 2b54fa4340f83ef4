use xc_integrate_portability::{Coverage, Measurement, Merit, Peaks, StageWork, Table, html_page};

use crate::{HEADER, table};

const MARKUP: &str = "<script>\"a, b\" & c";

fn full_table() -> Table {
    let stage =
        StageWork { name: MARKUP.into(), seconds: 0.25, double_flops: 2e9, single_flops: 4e9, bytes: 1e9 };
    let peaks = Peaks {
        double_flops_a_second: 1e11,
        single_flops_a_second: 2e11,
        cache_bytes_a_second: 5e10,
        memory_bytes_a_second: 1e10,
    };
    let [problem, platform, application] = [MARKUP; 3].map(str::to_owned);
    let failed = Measurement { problem, platform, application, ..Default::default() };
    let passed = Measurement {
        platform: "other".into(),
        fom: Some(0.5),
        architectural_efficiency: Some(0.08),
        coverage_key: Some("key".into()),
        peaks: Some(peaks),
        stages: vec![stage],
        ..failed.clone()
    };
    let mut coverage = Coverage::default();
    coverage.add(MARKUP, "0", [1, 5]);
    Table { rows: vec![passed, failed], coverages: [("key".into(), coverage)].into() }
}

fn csv(table: &Table) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write_csv(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_written_table_reads_back() {
    assert_eq!(table(&[str::from_utf8(&csv(&full_table())).unwrap()]), full_table());
}

#[test]
fn names_stay_text_on_the_page_and_a_stage_is_measured_against_its_roof() {
    let page = html_page(&full_table(), Merit::Time);
    assert!(!page.contains("<script") && page.contains("<h2>&lt;script&gt;\"a, b\" &amp; c</h2>"));
    // 2e9/1e11 + 4e9/2e11 = 0.04 s of arithmetic, against 0.02 s of traffic and 0.25 s taken.
    assert!(page.contains("<td>250</td><td>24</td><td>4.0</td><td>16%</td>"));
}

#[test]
fn files_as_spreadsheets_and_pandas_save_them() {
    let clean = table(&[&format!("{HEADER}p,x,a,1.5\np,y,a,\n")]);
    for text in [
        "\u{feff}Problem,Platform,Application,FOM\r\np,x,a,1.5\r\np,y,a,\r\n,,,\r\n",
        ",fom,date,application,platform,problem\n0,15e-1,today,a,x,p\n1,NaN,,a,y,p",
        "problem, platform, application, fom\r\r\"p\", x , a, 1.5\r  \rp,y,a,None\r",
    ] {
        assert_eq!(table(&[text]), clean, "{text:?}");
    }
}

#[test]
fn bad_files_are_refused_with_the_line_and_cause() {
    let many: String = (0..53).map(|platform| format!("p,{platform},a,1\n")).collect();
    for (rows, words) in [
        ("p,x,a,1\r\n\r\np,y,a,fast\r\n", "line 4: fom is \"fast\""),
        ("p,x,a,-1", "line 2: fom is \"-1\""),
        ("p,x,a,inf", "line 2: fom is \"inf\""),
        ("p,x,a,1,5", "line 2: there are 5 fields, but the header has 4"),
        ("p,,a,1", "line 2: platform is \"\""),
        (&many, "more than 52 different platforms"),
    ] {
        let error = Table::default().read_csv(format!("{HEADER}{rows}").as_bytes()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
    let error = Table::default().read_csv(&b"problem;platform;application;fom\n"[..]).unwrap_err();
    assert!(error.to_string().contains("with commas between them"), "{error}");
}

#[test]
fn a_damaged_file_gives_an_error_or_a_page_of_finite_numbers() {
    let (clean, mut random, mut pages) = (csv(&full_table()), fastrand::Rng::with_seed(1), 0);
    for _ in 0..2000 {
        let mut bytes = clean.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(clean.len() / 2..clean.len());
            bytes[at] = *random.choice(b"0019-e.,\"\n\xff").unwrap();
        }
        let mut table = Table::default();
        if table.read_csv(&bytes[..]).is_ok() {
            let page = html_page(&table, Merit::Time);
            assert!(!page.contains("NaN") && !page.contains("inf"), "{}", String::from_utf8_lossy(&bytes));
            pages += 1;
        }
    }
    assert!(pages > 50, "{pages}");
}
