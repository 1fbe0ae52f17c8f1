//! Searching words by prefix.

use std::collections::BTreeMap;

use hmmkit::ErrorKind;
use hmmkit::text::Dictionary;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::assert_error;

#[test]
fn prefixes_are_the_words_that_a_text_starts_with() {
    let mut found = 0;
    for seed in 0..60 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let (letters, count) =
            ([2, 9, 700][seed as usize % 3], [0, 1, 40, 1500][seed as usize % 4]);
        let mut word = |longest| -> String {
            let letter = |rng: &mut Xoshiro256PlusPlus| {
                let rank = rng.random_range(0..letters).min(rng.random_range(0..letters));
                char::from_u32([0, 0x4e00, 0x10_0000][rank as usize % 3] + rank).unwrap()
            };
            (0..rng.random_range(1..longest)).map(|_| letter(rng)).collect()
        };
        let entries: Vec<(String, usize)> = (0..count).map(|value| (word(5), value)).collect();
        let (dictionary, expected) =
            (Dictionary::new(entries.clone()).unwrap(), BTreeMap::from_iter(entries));
        assert_eq!(dictionary.len(), expected.len());
        assert!(expected.iter().all(|(word, value)| dictionary.get(word) == Some(value)));
        let text = expected.keys().step_by(50).fold(word(200), |text, word| text + word) + "é";
        for start in 0..text.len() + 2 {
            let words = (start..start + 17)
                .filter_map(|end| Some((end, expected.get(text.get(start..end)?)?)));
            found += words.clone().count();
            assert!(dictionary.prefixes(&text, start).eq(words), "seed {seed}, byte {start}");
        }
    }
    assert!(found > 2000);
}

#[test]
fn a_word_may_be_long_but_not_empty() {
    let long = "哈".repeat(100_000);
    assert_eq!(Dictionary::new([(&long, ())]).unwrap().prefixes(&long, 0).count(), 1);
    assert_error(Dictionary::new([("a", ()), ("", ())]), ErrorKind::InvalidInput, "empty word");
}
