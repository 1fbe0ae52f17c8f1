//! The modules import in one direction.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use itself and those before it.
const LAYERS: &[&str] = &[
    "limits", "error", "memory", "score", "search", "io", "dense", "model", "decode", "train",
    "format", "registry", "text",
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(
            path.extension().is_some_and(|extension| extension == "rs").then(|| path.to_owned()),
        ),
    }
}

/// The first name after each `crate::`, outside comments.
fn imports(source: &str) -> Vec<&str> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split("crate::").skip(1));
    paths
        .map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
        .collect()
}

#[test]
fn each_layer_imports_only_from_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut checked = 0;
    for file in rust_files(&source) {
        let module = Path::new(file.strip_prefix(&source).unwrap().iter().next().unwrap())
            .file_stem()
            .unwrap();
        // The command is a crate of its own, so the compiler holds it to the public API.
        if module == "lib" || module == "bin" {
            continue;
        }
        let rank = LAYERS
            .iter()
            .position(|&layer| module == layer)
            .unwrap_or_else(|| panic!("{module:?} has no layer"));
        let text = fs::read_to_string(&file).unwrap();
        for name in imports(&text) {
            assert!(LAYERS[..=rank].contains(&name), "{} uses crate::{name}", file.display());
            checked += 1;
        }
        let depth = file.strip_prefix(&source).unwrap().iter().count()
            - usize::from(file.ends_with("mod.rs"));
        let is_way_out = |line: &str| line.starts_with(&format!("use {}", "super::".repeat(depth)));
        assert!(
            !text.lines().any(is_way_out),
            "{} leaves its layer through `super`",
            file.display()
        );
    }
    assert!(checked > 100);
}
