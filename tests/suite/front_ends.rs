//! What the library offers to a front end: offsets, loading, errors that name a setting, cancelling.

use std::ops::ControlFlow;
use std::sync::mpsc;

use hmmkit::format::TextReader;
use hmmkit::text::{AnyModel, ConlluFiller, CorpusReader, Offsets, Sentence, Tagger, Trainer};
use hmmkit::{ErrorKind, Load, ModelSource, Registry, Setting};

use crate::support::*;

#[test]
fn offsets_agree_with_counting_for_every_range_in_any_order() {
    let text = "a𠮷é北\u{301}👩‍👧 ".repeat(4);
    for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
        let text = &text[..end];
        let [chars, utf16] = [Offsets::chars(text), Offsets::utf16(text)];
        for start in (0..=end + 1).rev() {
            let Some(before) = text.get(..start) else {
                assert_error(chars.range(start..end), ErrorKind::InvalidInput, "whole characters");
                continue;
            };
            assert_eq!(
                chars.range(start..end).unwrap(),
                before.chars().count()..text.chars().count()
            );
            let units = |text: &str| text.encode_utf16().count();
            assert_eq!(utf16.range(start..end).unwrap(), units(before)..units(text));
        }
    }
}

#[test]
fn any_kind_loads_by_name_or_by_path() {
    let registry = Registry::new().with_dir(data("v2"));
    assert!(matches!(AnyModel::load(&registry, "tagger"), Ok(AnyModel::Tagger(_))));
    assert!(matches!(AnyModel::load(&registry, "weather"), Ok(AnyModel::Plain(_))));
    let path = data("v1/segmenter.ron");
    for source in [ModelSource::Path(&path), path.to_str().unwrap().into()] {
        assert!(matches!(AnyModel::load(&registry, source), Ok(AnyModel::Segmenter(_))));
    }
    assert_error(AnyModel::load(&registry, "counts"), ErrorKind::WrongKind, "Counts");
}

#[test]
fn errors_give_the_setting_and_no_flag() {
    let cases: [(&str, &[u8], _); 5] = [
        ("a.pos", b"a/B \xff/C", Setting::Encoding),
        ("a.xyz", b"just words here", Setting::Format),
        ("a.pos", b"a/B c/D e/F g", Setting::Format),
        ("a.tsv", b"DET\tthe\nNOUN\tdog", Setting::WordColumn),
        ("a.conllu", b"1\ta\t_\t_\t_\t_\t_\t_\t_\t_", Setting::TagColumn),
    ];
    for (name, text, setting) in cases {
        let error = CorpusReader::tagged().read(TextReader::new(text).named(name)).unwrap_err();
        assert_eq!(error.setting(), Some(setting), "{error}");
        assert!(!error.message().contains("--"), "{error}");
    }
}

#[test]
fn filling_keeps_every_line_and_locates_the_bad_ones() {
    let tagger = Tagger::load(data("v2/tagger.ron")).unwrap();
    let file = b"# a\n1\tthe\t_\t_\t_\t_\t_\t_\t_\t_\n\xff\nbad row\n";
    let mut filler = ConlluFiller::new(tagger.worker());
    let mut output = String::new();
    let sentences = filler.read(TextReader::new(&file[..])).flat_map(Result::unwrap);
    let failures = sentences.flat_map(|sentence| filler.fill(sentence, &mut output));
    assert_eq!(Vec::from_iter(failures.map(|error| error.line().unwrap())), [3, 4]);
    assert_eq!(output, "# a\n1\tthe\t_\tDET\t_\t_\t_\t_\t_\t_\n\nbad row\n");
}

#[test]
fn training_stops_at_whichever_report_cancels_it() {
    let corpus = [Sentence::tagged([("我们", "PRON"), ("喜欢", "VERB")])];
    type Train<'a> = &'a dyn Fn(Trainer) -> hmmkit::Result<()>;
    let kinds: [Train; 3] = [
        &|trainer| trainer.tagger(&corpus).map(drop),
        &|trainer| trainer.segmenter(&corpus).map(drop),
        &|trainer| trainer.segmenter_with_tags(&corpus).map(drop),
    ];
    for train in kinds {
        let mut all = 0;
        train(Trainer::new().progress(|_| all += 1)).unwrap();
        for last in [1, all / 4, all * 3 / 4, all] {
            let mut calls = 0;
            let outcome = train(Trainer::new().progress(|_| {
                calls += 1;
                if calls == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }));
            assert_error(outcome, ErrorKind::Cancelled, "cancelled");
            assert_eq!(calls, last);
        }
    }
}

#[test]
fn the_multiword_splitter_reports_and_can_be_cancelled() {
    let corpus = corpus("portuguese.conllu");
    let (mut of_tagger, mut of_cuts, mut shares) = (0, 0, Vec::new());
    Trainer::new().progress(|done| of_tagger += usize::from(done < 1.0)).tagger(&corpus).unwrap();
    Trainer::new().progress(|_| of_cuts += 1).segmenter(&corpus).unwrap();
    Trainer::new().progress(|done| shares.push(done)).segmenter_with_tags(&corpus).unwrap();
    assert!(shares.is_sorted());

    // The splitter trains after the tagger, and before the cuts.
    let of_splitter = of_tagger..shares.len() - of_cuts;
    assert!(!of_splitter.is_empty());
    for last in [of_splitter.start, of_splitter.start + 1, of_splitter.end - 1] {
        let mut calls = 0;
        let trainer = Trainer::new().progress(|_| {
            calls += 1;
            if calls > last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert_error(trainer.segmenter_with_tags(&corpus), ErrorKind::Cancelled, "cancelled");
        assert_eq!(calls, last + 1);
    }
}

#[test]
fn another_thread_cancels_training() {
    let (orders, received) = mpsc::sync_channel(0);
    let training = std::thread::spawn(move || {
        let corpus = [Sentence::tagged([("Dogs", "NOUN"), ("bark", "VERB")])];
        Trainer::new().progress(|_| received.recv().unwrap()).tagger(&corpus)
    });
    orders.send(ControlFlow::Continue(())).unwrap();
    orders.send(ControlFlow::Break(())).unwrap();
    assert_error(training.join().unwrap(), ErrorKind::Cancelled, "cancelled");
}
