//! Rewrites `crates/c/include/xc_integrate.h` from the code.

use std::path::{Path, PathBuf};

fn main() -> std::io::Result<()> {
    std::fs::write(in_crates("c/include/xc_integrate.h"), header())
}

fn in_crates(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

fn header() -> Vec<u8> {
    let config = cbindgen::Config::from_file(in_crates("c-header/cbindgen.toml")).expect("valid settings");
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_crates("c/src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().expect("the C interface parses").write(&mut header);
    header
}

#[test]
fn the_header_is_that_of_the_code() {
    let committed = std::fs::read(in_crates("c/include/xc_integrate.h")).unwrap();
    assert!(committed == header(), "run `cargo run -p xc-integrate-c-header --example generate`");
}
