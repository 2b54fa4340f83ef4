//! The `xc-integrate` command, run as a user runs it.

mod batches;
mod invariance;
mod outputs;
mod portability;
#[cfg(feature = "mpi")]
mod ranks;
mod refusals;
mod reports;

use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

const WATER: &str = "O 0 0 0.1173\nH 0 0.7572 -0.4692\nH 0 -0.7572 -0.4692\n";

/// Two hydrogen atoms 20 bohr apart, each with the one function exp(−r²): alpha on the first, beta on the second.
const TWO_GAUSSIANS: &str = "[Molden Format]\n[Atoms] AU\nH 1 1 0 0 -10\nH 2 1 0 0 10\n[GTO]\n1 0\ns 1 1.0\n1.0 1.0\n\n\
    2 0\ns 1 1.0\n1.0 1.0\n\n[MO]\nSpin= Alpha\nOccup= 1\n1 1.0\nSpin= Beta\nOccup= 1\n2 1.0\n";

/// A scratch folder that the command runs in. It starts with `water.xyz` and `two.molden`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("water.xyz", WATER);
        folder.write("two.molden", TWO_GAUSSIANS);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write_npy(&self, name: &str, array: &xc_integrate::ndarray::ArrayD<f64>) {
        let file = xc_integrate::OutputFile::create(self.0.path().join(name), None::<&str>);
        file.unwrap().write_npy(array).unwrap();
    }

    fn attempt(&self, words: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xc-integrate"));
        command
            .current_dir(&self.0)
            .args(words.split_whitespace())
            .args(["--backend", "cpu"])
            .output()
            .unwrap()
    }

    /// The standard output of a run that succeeds, and says nothing else.
    fn text(&self, words: &str) -> String {
        let output = self.attempt(words);
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{words} --json"))).unwrap()
    }

    /// The message of a run that fails cleanly.
    fn refusal(&self, words: &str) -> String {
        let output = self.attempt(words);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(),
            "{words}: {message}"
        );
        message
    }
}

#[track_caller]
fn assert_close(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= tolerance, "{found} against {expected}");
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}
