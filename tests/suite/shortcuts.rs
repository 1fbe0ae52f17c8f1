//! `cut` takes shortcuts that `cut_with_confidence` does not: the two must give the same tokens.

use allocation_counter::measure;
use hmmkit::Floor;
use hmmkit::text::{Segmenter, UserWords};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

#[test]
fn no_shortcut_changes_a_token() {
    let long = "研究生命起源".repeat(12);
    let pieces = [
        "中华人民共和国",
        "北京",
        "大学",
        "的",
        "了",
        "杭研",
        "恤",
        "超",
        "龘",
        "𠮷",
        &long,
        "，",
        "。",
        "“",
        "》",
        "％",
        "．",
        " ",
        "\u{fe00}",
        "\u{200d}",
        "\u{200e}",
        "🙂",
        "T",
        "B",
        "C++",
        "14",
        "2008",
        "3.5",
        "é",
        "'",
        "%",
    ];
    let jieba = builtin::<Segmenter>("jieba");
    let with = |word| jieba.with_words(&UserWords::new([word]).unwrap()).unwrap();
    let plain = Segmenter::clone(&builtin("jieba-seg"));
    for segmenter in [plain, with("的了14"), with("北京，大学"), Segmenter::clone(&jieba)] {
        for floor in [Floor::Count, Floor::Absorb] {
            let (mut worker, rng) =
                (segmenter.worker().floor(floor), &mut Xoshiro256PlusPlus::seed_from_u64(0));
            for len in (1..14).cycle().take(600).chain([3000]) {
                let pieces = &pieces[..rng.random_range(8..=pieces.len())];
                let text: String = (0..len).map(|_| *pieces.choose(rng).unwrap()).collect();
                let slowly = worker.cut_with_confidence(&text).unwrap();
                assert_eq!(
                    worker.cut(&text),
                    Vec::from_iter(slowly.iter().map(|pair| pair.0)),
                    "{text:?}"
                );
            }
        }
    }
}

/// The decoder would need buffers, so a new worker that allocates nothing has not called it.
#[test]
fn clauses_need_no_decoder() {
    let (segmenter, mut words) = (builtin::<Segmenter>("jieba-seg"), 0);
    let mut cut =
        || segmenter.worker().cut_each("小明硕士，毕业于北京。", |_| words += 1);
    cut();
    assert_eq!((measure(cut).count_total, words), (0, 2 * 6));
}
