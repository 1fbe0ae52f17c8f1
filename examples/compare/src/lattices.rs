//! The two example tokenizers against the `tokenizers` crate and vibrato.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde_json::json;
use tokenizers::Model;

use crate::chinese::characters;
use crate::python::Python;
use crate::timing::{race, report, time_each};
use crate::{Bench, mecab, setting, unigram};

fn plain(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{error}")
}

fn check_agreement(texts: &[String], mut is_alike: impl FnMut(&str) -> Result<bool>) -> Result<()> {
    let alike: usize =
        texts.iter().map(|text| is_alike(text).map(usize::from)).sum::<Result<_>>()?;
    println!("{alike} of {} lines are cut alike", texts.len());
    ensure!(alike * 100 >= texts.len() * 98);
    Ok(())
}

pub fn unigram(bench: &Bench) -> Result<()> {
    let texts = |name| -> Result<Vec<String>> {
        Ok(bench.treebank(name)?.iter().map(|sentence| sentence.text().to_owned()).collect())
    };
    let arguments = json!({"texts": texts("en_ewt-train")?, "size": 8000});
    let (_, pieces) = Python::start()?.run::<Vec<(String, f64)>>("train_unigram", &arguments)?;
    let vocabulary: String =
        pieces.iter().map(|(piece, score)| format!("{piece}\t{score}\n")).collect();
    let mut ours = unigram::Unigram::new(&vocabulary).map_err(plain)?;
    let mut theirs =
        tokenizers::models::unigram::Unigram::from(pieces, Some(0), false).map_err(plain)?;
    theirs.resize_cache(0);

    let texts = texts("en_ewt-test")?;
    let mark_spaces = |text: &str| format!("▁{}", text.replace(' ', "▁"));
    check_agreement(&texts, |text| {
        let mut pieces = Vec::new();
        ours.tokenize(text, |piece| pieces.push(piece.to_owned()))?;
        let tokens = theirs.tokenize(&mark_spaces(text)).map_err(plain)?;
        Ok(tokens.into_iter().map(|token| token.value).eq(pieces))
    })?;
    // The peer's text is marked beforehand, and `encode` is its shortest way to the pieces.
    let marked: Vec<String> = texts.iter().map(|text| mark_spaces(text)).collect();
    let (ours, theirs) = race(
        50,
        || time_each(&texts, |text| Ok(ours.tokenize(text, |piece| _ = black_box(piece))?)),
        || time_each(&marked, |text| theirs.encode(text).map_err(plain)),
    )?;
    report("unigram, 8,000 pieces", "tokenizers", ours.0, theirs.0, characters(&texts));
    Ok(())
}

pub fn mecab(_: &Bench) -> Result<()> {
    let folder = &setting("HMMKIT_IPADIC")?;
    let read = |name: &str| mecab::read(&Path::new(folder).join(name)).map_err(plain);
    let mut lists = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        lists.extend(entry?.file_name().into_string().ok().filter(|name| name.ends_with(".csv")));
    }
    lists.sort();
    let lists = lists.iter().map(|name| read(name)).collect::<Result<Vec<_>>>()?;
    let mut ours = mecab::Mecab::load(Path::new(folder)).map_err(plain)?;
    let dictionary = vibrato::SystemDictionaryBuilder::from_readers(
        lists.concat().as_bytes(),
        read("matrix.def")?.as_bytes(),
        read("char.def")?.as_bytes(),
        read("unk.def")?.as_bytes(),
    )?;
    let vibrato = vibrato::Tokenizer::new(dictionary).ignore_space(true)?.max_grouping_len(24);
    let mut theirs = vibrato.new_worker();

    let lists: Vec<Vec<&str>> = lists
        .iter()
        .map(|rows| rows.lines().flat_map(|row| row.split(',').next()).collect())
        .collect();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let mut line = || (0..15).filter_map(|_| lists.choose(rng)?.choose(rng).copied()).collect();
    let strung: Vec<String> = (0..3000).map(|_| line()).collect();
    let written = include_str!("../../../tests/peers/japanese.txt").repeat(100);
    for (name, texts) in [
        ("mecab, the dictionary's words", strung),
        ("mecab, sentences", written.lines().map(String::from).collect()),
    ] {
        check_agreement(&texts, |text| {
            let mut words = Vec::new();
            ours.tokenize(text, |word| words.push(word.to_owned()))?;
            theirs.reset_sentence(text);
            theirs.tokenize();
            Ok(theirs.token_iter().map(|token| token.surface()).eq(words))
        })?;
        let with_vibrato = || {
            time_each(&texts, |text| {
                theirs.reset_sentence(text);
                theirs.tokenize();
                theirs.token_iter().for_each(|token| _ = black_box(token.surface()));
                Ok(())
            })
        };
        let with_ours =
            || time_each(&texts, |text| Ok(ours.tokenize(text, |word| _ = black_box(word))?));
        let (ours, theirs) = race(40, with_ours, with_vibrato)?;
        report(name, "vibrato", ours.0, theirs.0, characters(&texts));
    }
    Ok(())
}
