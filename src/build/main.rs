//! The build script. It turns the built-in models, which are text, into tables that need no parsing.
//!
//! Every number is written little-endian, so the tables are right for any target.

use std::path::PathBuf;
use std::{env, fs};

#[cfg(feature = "keywords")]
mod idf;
#[cfg(feature = "builtin")]
mod models;
#[cfg(feature = "jieba")]
mod trie;
#[cfg(feature = "jieba")]
mod words;

fn main() {
    println!("cargo::rerun-if-changed=src/registry/builtin");
    #[cfg(feature = "builtin")]
    ["jieba-seg", "jieba-pos"].into_iter().for_each(models::pack);
    #[cfg(feature = "jieba")]
    words::pack();
    #[cfg(feature = "keywords")]
    idf::pack();
}

#[cfg_attr(not(feature = "builtin"), expect(dead_code))]
fn read(name: &str) -> String {
    fs::read_to_string(format!("src/registry/builtin/{name}")).expect(name)
}

#[cfg_attr(not(feature = "builtin"), expect(dead_code))]
fn write(name: &str, contents: impl AsRef<[u8]>) {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(folder.join(name), contents).expect(name);
}
