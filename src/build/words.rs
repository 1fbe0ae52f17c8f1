//! Packing jieba's dictionary for `text/engine/dag/builtin.rs`, as `Base::new` would.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::trie::write_trie;
use crate::{read, write};

pub fn pack() {
    let text = read("jieba-words.txt");
    let mut tags = vec![""];
    // By frequency index: a frequency, and an index in `tags`. The first two are no word's.
    let mut entries: Vec<(u32, u32)> = vec![(0, 0), (1, 0)];
    // The rows are `word frequency tag`, sorted by word.
    let rows = Vec::from_iter(text.lines().map(|row| row.split_once(' ').expect(row)));
    let mut frequency_index_of: HashMap<&str, u32> =
        rows.iter().map(|&(_, notes)| (notes, 0)).collect();
    let mut distinct = Vec::from_iter(frequency_index_of.keys().map(|&notes| {
        let (frequency, tag) = notes.split_once(' ').expect(notes);
        (Reverse(frequency.parse::<u32>().expect(notes)), tag, notes)
    }));
    // The frequencies of common words then lie together in the cache.
    distinct.sort_unstable();
    for (Reverse(frequency), tag, notes) in distinct {
        if !tags.contains(&tag) {
            tags.push(tag);
        }
        frequency_index_of.insert(notes, entries.len() as u32);
        entries.push((frequency, tags.iter().take_while(|&&known| known != tag).count() as u32));
    }
    let mut words: Vec<(&str, u32)> = Vec::new();
    let mut total = 0.0;
    for (word, notes) in rows {
        let frequency_index = frequency_index_of[notes];
        total += f64::from(entries[frequency_index as usize].0);
        words.pop_if(|last| last.0 == word);
        words.push((word, frequency_index));
    }
    let shape = write_trie("words", &words, entries.len());
    write("words.frequencies", Vec::from_iter(entries.iter().flat_map(|(n, _)| n.to_le_bytes())));
    write("words.tag_indices", Vec::from_iter(entries.iter().flat_map(|(_, n)| n.to_le_bytes())));
    // All the Han of this dictionary is from U+4E00 on, and all else is below it.
    let is_mixed = |word: &&str| word.contains(|c| c < '\u{4e00}');
    let mixed = Vec::from_iter(words.iter().map(|word| word.0).filter(is_mixed));
    write(
        "words.rs",
        format!(
            "{shape}const LEN: usize = {};\nconst TOTAL: f64 = {total:?};\n\
             const TAGS: &[&str] = &{tags:?};\nconst MIXED: &[&str] = &{mixed:?};\n",
            words.len()
        ),
    );
}
