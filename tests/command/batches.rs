//! Many frames or files in one call.

use crate::{Folder, WATER};

const QUICK: &str = "--basis sto-3g --grid coarse";

#[test]
fn each_frame_and_file_gives_what_it_gives_alone() {
    let folder = Folder::new();
    let stretched = WATER.replace("0.7572", "0.8");
    folder.write("path.xyz", &format!("3\n\n{WATER}3\n\n{stretched}2\n\nO 0 0 0\nH 0 0 1\n"));
    assert!(folder.refusal(&format!("path.xyz {QUICK}")).contains("--frame all"));

    let all = format!("path.xyz two.molden water.xyz --frame all {QUICK}");
    let (results, table) = (folder.json(&all)["results"].take(), folder.text(&all));
    let alone = ["path.xyz --frame 1", "path.xyz --frame 2", "path.xyz --frame last"]
        .map(|words| format!("{words} {QUICK}"));
    let alone =
        alone.into_iter().chain(["two.molden --grid coarse".to_owned(), format!("water.xyz {QUICK}")]);
    assert_eq!(results.as_array().unwrap().len(), 5);
    for (place, words) in alone.enumerate() {
        let exc = folder.json(&words)["exc"].take();
        assert_eq!(results[place]["exc"], exc, "{words}");
        assert!(table.contains(&format!("{:.10}", crate::number(&exc))), "{table}");
    }
    assert_eq!((&results[1]["file"], &results[1]["frame"]), (&"path.xyz".into(), &2.into()));
}

#[test]
fn one_bad_file_fails_the_call() {
    let folder = Folder::new();
    folder.write("gold.xyz", "Au 0 0 0");
    assert!(
        folder
            .refusal(&format!("water.xyz gold.xyz {QUICK}"))
            .contains("gold.xyz: STO-3G: no basis functions for Au")
    );
}
