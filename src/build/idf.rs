//! Packing jieba's table of IDF for `text/keywords/idf.rs`, as `Idf::new` would.

use std::collections::HashMap;

use crate::trie::write_trie;
use crate::{read, write};

pub fn pack() {
    let text = read("jieba-idf.txt");
    // Each distinct value, and how many words have it. The first will be the median.
    let mut values: Vec<(f64, usize)> = vec![(0.0, 0)];
    let mut index_of = HashMap::new();
    let mut words: Vec<(&str, u32)> = Vec::new();
    // The rows are `word value`, sorted by word.
    for row in text.lines() {
        let (word, value) = row.split_once(' ').expect(row);
        let index = *index_of.entry(value).or_insert_with(|| {
            values.push((value.parse().expect(row), 0));
            values.len() - 1
        });
        values[index].1 += 1;
        words.push((word, index as u32));
    }
    let mut sorted = values.clone();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut of_words =
        sorted.into_iter().flat_map(|(value, count)| std::iter::repeat_n(value, count));
    values[0].0 = of_words.nth(words.len() / 2).expect("the table has words");
    write("idf.values", Vec::from_iter(values.iter().flat_map(|value| value.0.to_le_bytes())));
    write("idf.rs", write_trie("idf", &words, values.len()));
}
