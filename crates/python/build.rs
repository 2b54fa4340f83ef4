//! Tells the linker that the interpreter will supply Python's symbols, which macOS needs to hear.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
