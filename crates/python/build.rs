//! Lets macOS link the module without Python, as maturin does, so that a plain `cargo build` works there too.

fn main() {
    #[cfg(feature = "module")]
    pyo3_build_config::add_extension_module_link_args();
}
