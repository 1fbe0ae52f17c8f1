//! Packing jieba's dictionary for `text/engine/dictionary/builtin.rs`, as `Base::new` would.

use std::collections::HashMap;

use crate::trie::write_trie;
use crate::{read, write};

pub fn pack() {
    let text = read("jieba-words.txt");
    let mut tags = vec![""];
    // By class: a frequency, and an index in `tags`. The first class is that of no word.
    let mut classes: Vec<(f64, u32)> = vec![(0.0, 0)];
    let mut class_of = HashMap::new();
    let mut words: Vec<(&str, u32)> = Vec::new();
    let mut total = 0.0;
    // The rows are `word frequency tag`, sorted by word.
    for row in text.lines() {
        let (word, notes) = row.split_once(' ').expect(row);
        let class = *class_of.entry(notes).or_insert_with(|| {
            let (frequency, tag) = notes.split_once(' ').expect(row);
            if !tags.contains(&tag) {
                tags.push(tag);
            }
            let tag = tags.iter().take_while(|&&known| known != tag).count();
            classes.push((frequency.parse().expect(row), tag as u32));
            classes.len() as u32 - 1
        });
        total += classes[class as usize].0;
        words.pop_if(|last| last.0 == word);
        words.push((word, class));
    }
    let shape = write_trie("words", &words, classes.len());
    let frequencies = classes.iter().map(|class| class.0);
    write("words.frequencies", Vec::from_iter(frequencies.flat_map(f64::to_le_bytes)));
    write(
        "words.class_tags",
        Vec::from_iter(classes.iter().flat_map(|class| class.1.to_le_bytes())),
    );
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
