//! Generates the JavaScript bindings of a wasm module, and their TypeScript declarations.
//!
//! This is all the build needs of `wasm-bindgen-cli`, which takes several times as long to install.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm_path, output_directory, module_name] = arguments.as_slice() else {
        return Err("usage: xtask WASM_PATH OUTPUT_DIRECTORY MODULE_NAME".into());
    };
    Bindgen::new()
        .input_path(wasm_path)
        .out_name(module_name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(output_directory)?;
    Ok(())
}
