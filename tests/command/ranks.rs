//! Several processes under `mpirun`: `scripts/with-mpi cargo test --features mpi --test command ranks`.

use super::*;

const CHAIN: &str =
    "C 0 0 0\nO 1.2 0.1 0\nN -0.7 1.1 0.1\nH -0.5 -1 0\nH -0.3 2 0\nH -1.7 1.1 0.2\nF 4 2 1\nH 4 2 1.9\n";

/// Runs each group of words as some ranks of one job. MPICH's launcher ends a job that hangs.
fn mpirun(folder: &Folder, groups: &[(usize, &str)]) -> Output {
    let mut command = Command::new("mpirun");
    for (place, (count, words)) in groups.iter().enumerate() {
        command.args((place > 0).then_some(":")).args(["-n", &count.to_string()]);
        command.arg(env!("CARGO_BIN_EXE_xc-integrate")).args(words.split_whitespace());
        command.args(["--basis", "def2-svp", "--backend", "cpu", "--json"]);
    }
    command.current_dir(&folder.0).env("MPIEXEC_TIMEOUT", "600").output().unwrap()
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(values) => values.iter().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values().flat_map(numbers).collect(),
        _ => value.as_f64().into_iter().collect(),
    }
}

#[test]
fn one_two_and_three_ranks_agree() {
    let folder = Folder::new();
    folder.write("chain.xyz", CHAIN);
    let array = |name: &str| xc_integrate::read_density(folder.0.path().join(name)).unwrap();
    folder.json("chain.xyz --basis def2-svp --grid 10x26 --vxc trial.npy");
    let results = |count| {
        let words = "chain.xyz --grid fine --gradient --by-atom --vxc v.npy --trial trial.npy --fxc f.npy";
        let output = mpirun(&folder, &[(count, words)]);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["ranks"], count);
        let fields = ["points", "exc", "electrons", "gradient", "exc_by_atom", "electrons_by_atom"]
            .map(|key| numbers(&report[key]));
        assert!(fields.iter().all(|field| !field.is_empty()));
        fields.concat().into_iter().chain(array("v.npy")).chain(array("f.npy")).collect::<Vec<_>>()
    };
    let expected = results(1);
    for count in [2, 3] {
        for (place, (found, expected)) in results(count).iter().zip(&expected).enumerate() {
            assert!(
                (found - expected).abs() < 1e-11,
                "{count} ranks, number {place}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn a_failure_ends_every_rank_with_one_message() {
    let folder = Folder::new();
    let good = "water.xyz --vxc v.npy";
    for (groups, expected) in [
        (&[(3, "lost.xyz")][..], "error: lost.xyz"),
        (&[(2, good), (1, "lost.xyz")], "error: rank 2: lost.xyz"),
        (&[(1, good), (1, "water.xyz --tolerance 1"), (1, good)], "error: rank 1: the tolerance"),
        (&[(2, "water.xyz --vxc nowhere/v.npy")], "nowhere"),
    ] {
        let output = mpirun(&folder, groups);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && output.stdout.is_empty(), "{message}");
        assert!(message.contains(expected) && message.matches("error: ").count() == 1, "{message}");
        assert!(!folder.0.path().join("v.npy").exists());
    }
}
