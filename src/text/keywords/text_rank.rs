//! TextRank, by Mihalcea and Tarau: PageRank on the graph of words that occur near each other. The
//! constants and the order of the updates are jieba's.

/// Two words are linked if they lie in a window of this many tokens.
pub(super) const WINDOW: usize = 5;
const DAMPING: f64 = 0.85;
const ROUNDS: usize = 10;

/// The TextRank of each word that has a neighbour. `occurrences` lists each candidate token in
/// order, as its position in the document and its index in `words`.
pub(super) fn weights(
    occurrences: &[(usize, usize)],
    words: &[&str],
    window: usize,
) -> Vec<(usize, f64)> {
    let for_each_link = |each: &mut dyn FnMut(usize, usize)| {
        for (at, &(place, word)) in occurrences.iter().enumerate() {
            let later = occurrences[at + 1..].iter();
            for &(_, other) in later.take_while(|later| later.0 - place < window) {
                each(word, other);
                each(other, word);
            }
        }
    };
    // Build adjacency lists in compressed sparse row form, with an entry for each co-occurrence.
    let mut starts = vec![0; words.len() + 1];
    for_each_link(&mut |word, _| starts[word + 1] += 1);
    let degrees = Vec::from_iter(starts[1..].iter().map(|&degree| degree as f64));
    (0..words.len()).for_each(|word| starts[word + 1] += starts[word]);
    let mut neighbours = vec![0; starts[words.len()]];
    let mut next = starts.clone();
    for_each_link(&mut |word, other| {
        neighbours[next[word]] = other as u32;
        next[word] += 1;
    });

    let mut linked = Vec::from_iter((0..words.len()).filter(|&word| degrees[word] > 0.0));
    // Sort by the first eight bytes as a number, which decides nearly every comparison.
    let head = |word: &str| {
        (0..8).fold(0, |head, at| {
            head << 8 | u64::from(word.as_bytes().get(at).copied().unwrap_or(0))
        })
    };
    linked.sort_by_cached_key(|&word| (head(words[word]), words[word]));
    // Each word's rank divided by its degree.
    let mut shares =
        Vec::from_iter(degrees.iter().map(|degree| 1.0 / linked.len() as f64 / degree));
    for _ in 0..ROUNDS {
        for &word in &linked {
            let own = neighbours[starts[word]..starts[word + 1]].iter();
            let arriving: f64 = own.map(|&other| shares[other as usize]).sum();
            shares[word] = (1.0 - DAMPING + DAMPING * arriving) / degrees[word];
        }
    }
    let ranks = linked.iter().map(|&word| shares[word] * degrees[word]);
    let floor = ranks.clone().fold(f64::INFINITY, f64::min) / 10.0;
    let max = ranks.clone().fold(0.0, f64::max);
    linked.iter().copied().zip(ranks.map(|rank| (rank - floor) / (max - floor))).collect()
}
