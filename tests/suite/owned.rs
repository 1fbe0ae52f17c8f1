//! What a host holds: models with their buffers and options.

use std::sync::Arc;

use allocation_counter::measure;
use hmmkit::text::{Segmenter, Tagger};
use hmmkit::{Floor, Input, Owned, SearchOptions};

use crate::support::*;

#[test]
fn a_clone_takes_the_options_to_another_thread() {
    let absorbing = SearchOptions::new().floor(Floor::Absorb);
    let segmenter = Owned::new(builtin::<Segmenter>("jieba-seg")).with_options(absorbing);
    let mut clone = segmenter.clone();
    assert!(Arc::ptr_eq(clone.model(), segmenter.model()));
    let words = std::thread::spawn(move || joined(clone.worker().cut("王龘今天")));
    assert_eq!(words.join().unwrap(), "王 龘 今 天");
}

#[test]
fn buffers_stay_warm_between_workers() {
    let mut segmenter = Owned::new(builtin::<Segmenter>("jieba-pos"));
    let mut cut = || segmenter.worker().cut_each("我来到北京", drop);
    assert!(measure(&mut cut).count_total > 0);
    assert_eq!(measure(cut).count_total, 0);
}

#[test]
fn a_tagger_fills_a_reused_list() {
    let (tagger, words) =
        (Tagger::train(&corpus("english.conllu")).unwrap(), ["We", "can", "fish"]);
    let mut tags = vec!["stale"];
    tagger.worker().tag_into(words, &mut tags).unwrap();
    assert_eq!(tags, tagger.tag(words).unwrap());
}

#[test]
fn rows_of_scores_may_be_single_precision() {
    let (mut weather, mut input) =
        (Owned::new(builtin::<TextModel>("weather")), Input::<String, String>::new());
    input.push_row(&[-9.0f32, -0.5]).push_row(&[-0.5f32, -9.0]);
    assert_eq!(weather.decoder().decode(&input).unwrap().states(), ["Sunny", "Rainy"]);
}
