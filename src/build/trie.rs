//! Writing a trie, with the library's own builder, for its `packed_trie!` to include.

use self::tables::Trie;
use crate::write;

#[path = "../text/engine/dag/trie/build.rs"]
mod build;
#[path = "../text/words/packer.rs"]
mod packer;
#[path = "../text/engine/dag/trie/tables.rs"]
mod tables;

/// Writes the tables of sorted `words`, and gives the definition of their `SHAPE`.
pub fn write_trie(name: &str, words: &[(&str, u32)], frequency_count: usize) -> String {
    let Trie { shape, characters, pair_bases, pairs, longer } =
        Trie::new(words, frequency_count as u32);
    write(&format!("{name}.characters"), characters);
    write(&format!("{name}.pair_bases"), pair_bases);
    write(&format!("{name}.pairs"), pairs);
    write(&format!("{name}.longer"), longer);
    format!("const SHAPE: Shape = {shape:?};\n")
}
