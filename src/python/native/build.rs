//! Hands jieba's dictionary to maturin, which puts it in the wheel as `hmmkit/jieba/dict.txt`. Programs
//! such as Sphinx open that file, and a copy in the repository would be 5 MB.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let words = "../registry/builtin/jieba-words.txt";
    println!("cargo::rerun-if-changed={words}");
    let folder = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::copy(words, Path::new(&folder).join("dict.txt")).map(drop)
}
