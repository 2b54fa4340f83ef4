//! `devices`, `bench` and `report`.

use std::process::Command;

use xc_integrate::InstructionSet;

use crate::Folder;

/// Standard output, or standard error if it fails.
fn run(folder: &Folder, words: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xc-integrate"));
    let output = command.current_dir(&folder.0).args(words.split_whitespace()).output().unwrap();
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(printed) } else { Err(errors) }
}

#[test]
fn devices_names_the_instructions_and_what_auto_takes() {
    let text = run(&Folder::new(), "devices").unwrap();
    assert!(InstructionSet::available().all(|set| text.contains(&set.to_string())), "{text}");
    assert_eq!(text.matches("auto takes it  yes").count(), 1, "{text}");
}

#[test]
fn a_benchmark_and_a_rivals_file_make_one_report() {
    let folder = Folder::new();
    run(&folder, "bench --csv ours.csv --problem benzene --backend cpu --machine here --threads 2").unwrap();
    let ours = folder.read("ours.csv");
    assert_eq!(ours.lines().count(), 1 + InstructionSet::available().count());
    let problem = ours.lines().nth(1).unwrap().split(',').next().unwrap();
    let rival =
        format!("problem,platform,application,fom\n{problem},\"here, baseline, 2 threads\",rival,1e6\n");
    folder.write("rival.csv", &rival);
    run(&folder, "report ours.csv rival.csv --html page.html").unwrap();
    let page = folder.read("page.html");
    assert_eq!(page.matches("Roofline on").count(), InstructionSet::available().count());
    assert_eq!((page.matches("<h2>").count(), page.matches("<li>").count()), (1, ours.lines().count() - 1));
    assert!(page.contains("</span>rival</td>"));
}

#[test]
fn a_report_names_a_bad_file_and_overwrites_no_table() {
    let (folder, table) = (Folder::new(), "problem,platform,application,fom\np,x,a,1\np,y,a,slow\n");
    folder.write("a.csv", table);
    folder.write("b.csv", table);
    let refusal = run(&folder, "report a.csv --html page.html").unwrap_err();
    assert!(refusal.contains("a.csv: line 3: fom is \"slow\""), "{refusal}");
    assert!(run(&folder, "report --html a.csv b.csv").unwrap_err().contains("not a CSV file"));
    assert!(folder.read("a.csv") == table && !folder.0.path().join("page.html").exists());
}
