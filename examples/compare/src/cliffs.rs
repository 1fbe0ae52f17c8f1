//! What each step off plain decoding costs, as a multiple of it.

use std::hint::black_box;

use anyhow::Result;
use hmmkit::Floor;
use hmmkit::text::{Segmenter, Tagger};

use crate::Bench;
use crate::chinese::CharModel;
use crate::timing::{Timed, race, time_each};

fn against(
    work: &str,
    plain: impl FnMut() -> Timed<()>,
    other: impl FnMut() -> Timed<()>,
) -> Result<()> {
    let (plain, other) = race(40, plain, other)?;
    println!("{work:<44} {:>5.2} times plain", other.0 / plain.0);
    Ok(())
}

pub fn chinese(bench: &Bench) -> Result<()> {
    let clauses = bench.clauses()?;
    let whole = [clauses.concat()];
    // Every third character becomes one from anywhere in the block, and most of those need the floor.
    let rarer = |(at, c): (usize, char)| match at % 3 {
        1 => char::from_u32(0x4e00 + c as u32 * 7919 % 0x5100).unwrap_or(c),
        _ => c,
    };
    let rare: Vec<String> =
        clauses.iter().map(|clause| clause.chars().enumerate().map(rarer).collect()).collect();
    for name in ["jieba-pos", "jieba-seg"] {
        let model = bench.registry.load::<CharModel>(name)?;
        let decode = |mut decoder: hmmkit::Decoder<String, char>, texts: &[String]| {
            time_each(texts, |text| Ok(decoder.decode(text.chars()).map(black_box).is_ok()))
        };
        let row = |work: &str, other: &mut dyn FnMut() -> Timed<()>| {
            against(&format!("{name}, {work}"), || decode(model.decoder(), &clauses), other)
        };
        if name == "jieba-pos" {
            row("top-4", &mut || decode(model.decoder().top_k(4), &clauses))?;
        }
        row("the absorbing floor", &mut || decode(model.decoder().floor(Floor::Absorb), &clauses))?;
        for (input, texts) in [("one sequence", &whole[..]), ("rare characters", &rare)] {
            for (way, decoder) in [
                ("top-4", model.decoder().top_k(4)),
                ("a beam of 10", model.decoder().beam(10.0)),
                ("absorbing", model.decoder().floor(Floor::Absorb)),
            ] {
                against(
                    &format!("{name}, {input}, {way}"),
                    || decode(model.decoder(), texts),
                    || decode(decoder.clone(), texts),
                )?;
            }
        }
        row("all the text as one sequence", &mut || decode(model.decoder(), &whole))?;
        let segmenter = bench.registry.load::<Segmenter>(name)?;
        let mut worker = segmenter.worker();
        row("confidence", &mut || {
            time_each(&clauses, |text| Ok(worker.cut_with_confidence(text)?))
        })?;
        let mut decoder = model.decoder();
        row("5 best", &mut || {
            time_each(&clauses, |text| {
                Ok(decoder.n_best(text.chars())?.take(5).map(black_box).count())
            })
        })?;
        row("a stream, one symbol a call", &mut || {
            let mut stream = model.decoder().stream();
            time_each(whole[0].chars(), |symbol| Ok(stream.push([symbol])?.states().len()))
        })?;
    }
    Ok(())
}

pub fn tagger(bench: &Bench) -> Result<()> {
    let (tagger, test) =
        (Tagger::train(&bench.treebank("en_ewt-train")?)?, bench.treebank("en_ewt-test")?);
    let (mut plain, mut other) = (tagger.worker(), tagger.worker());
    let mut plain = || time_each(&test, |sentence| Ok(plain.tag(sentence.words())?));
    against("a tagger, confidence", &mut plain, || {
        time_each(&test, |sentence| Ok(other.tag_with_confidence(sentence.words())?))
    })?;
    for k in [1, 4, 16] {
        let mut pruned = tagger.worker().top_k(k);
        against(&format!("a tagger, top-{k}"), &mut plain, || {
            time_each(&test, |sentence| Ok(pruned.tag(sentence.words())?))
        })?;
    }
    Ok(())
}
