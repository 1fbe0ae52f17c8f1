//! A network's scores, against every path listed and judged by regular rules of the tests' own.

use allocation_counter::measure;
use hmmkit::{ErrorKind, Input, Logits, Model, Path, TagScheme};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

const BIO: [&str; 5] = ["O", "B-A", "I-A", "B-B", "I-B"];

/// Whether `tags` are whole spans and outside tags in a row, read span by span.
fn is_legal(scheme: TagScheme, mut tags: &[&str]) -> bool {
    let mut open_kind = None;
    while let [first, rest @ ..] = tags {
        let (mark, kind) = first.split_once('-').unwrap_or((first, ""));
        let is = |tag: &str, marks: &str| {
            marks.contains(&tag[..1]) && tag.get(2..).unwrap_or("") == kind
        };
        let inner = rest.iter().take_while(|tag| is(tag, "IM")).count();
        let len = match (scheme, mark) {
            (TagScheme::Free, _) | (_, "O") | (TagScheme::Bioes, "S" | "U") => 0,
            (TagScheme::Bio, "B") | (TagScheme::Iob1, "I") => inner,
            (TagScheme::Iob1, "B") if open_kind == Some(kind) => inner,
            (TagScheme::Bioes, "B") if rest.get(inner).is_some_and(|tag| is(tag, "EL")) => {
                inner + 1
            }
            _ => return false,
        };
        (open_kind, tags) = ((mark != "O").then_some(kind), &rest[len..]);
    }
    true
}

#[test]
fn every_answer_is_that_of_enumeration() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for (scheme, tags) in [
        (TagScheme::Bio, &BIO[..]),
        (TagScheme::Iob1, &BIO),
        (TagScheme::Bioes, &["O", "B-A", "I-A", "E-A", "S-A", "B-B", "E-B"]),
        (TagScheme::Bioes, &["O", "B-A", "I-A", "L-A", "U-A"]),
        (TagScheme::Bioes, &["B", "M", "E", "S"]),
        (TagScheme::Free, &["NOUN", "VERB", "X"]),
    ] {
        let count = tags.len();
        let bare = match scheme {
            TagScheme::Iob1 => Model::from_tags_in(scheme, tags),
            _ => Model::from_tags(tags),
        };
        let bare = bare.unwrap();
        for _ in 0..12 {
            let mask = Vec::from_iter((0..5).map(|at| at == 2 || at > 0 && rng.random_bool(0.7)));
            let [start, transition, end, scores] = [count, count * count, count, 5 * count]
                .map(|len| Vec::from_iter((0..len).map(|_| rng.random_range(-3.0..3.0_f32))));
            let rows = Vec::from_iter((0..5).filter(|&at| mask[at]));
            let mut paths = vec![Vec::<usize>::new()];
            for _ in &rows {
                let longer = |path: &Vec<_>| {
                    Vec::from_iter((0..count).map(|tag| [path, &[tag][..]].concat()))
                };
                paths = paths.iter().flat_map(longer).collect();
            }
            let names = |path: &[usize]| Vec::from_iter(path.iter().map(|&tag| tags[tag]));
            let score = |path: &[usize]| -> f64 {
                let steps = path.windows(2).map(|pair| transition[pair[0] * count + pair[1]]);
                let emissions = rows.iter().zip(path).map(|(row, tag)| scores[row * count + tag]);
                let ends = [start[path[0]], end[path[path.len() - 1]]];
                steps.chain(emissions).chain(ends).map(f64::from).sum()
            };
            paths.retain(|path| is_legal(scheme, &names(path)));
            paths.sort_by(|a, b| score(b).total_cmp(&score(a)));
            let mass = |test: &dyn Fn(&[usize]) -> bool| -> f64 {
                paths.iter().filter(|path| test(path)).map(|path| score(path).exp()).sum()
            };
            let (total, best) = (mass(&|_| true), &paths[0]);

            let model = bare.with_crf_scores(&start, &transition, &end).unwrap();
            let (mut decoder, logits) =
                (model.decoder(), Logits::new(&scores, count).with_mask(&mask));
            let found = decoder.decode(logits).unwrap();
            assert_eq!(found.states(), names(best));
            assert_near(found.score().log_prob(), score(best), 1e-9);
            let ranked = decoder.n_best(logits).unwrap().map(|path| joined(path.states()));
            assert!(ranked.eq(paths.iter().map(|path| joined(names(path)))), "{tags:?}");
            assert_near(decoder.likelihood(logits).unwrap().log_prob(), total.ln(), 1e-9);
            let worst = &paths[paths.len() - 1];
            let given = decoder.score_path(logits, names(worst)).unwrap();
            assert_near(given.joint().log_prob(), score(worst), 1e-9);
            let posteriors = decoder.posteriors(logits).unwrap();
            for (at, tag) in (0..rows.len()).flat_map(|at| (0..count).map(move |tag| (at, tag))) {
                assert_near(
                    posteriors.state(at, tags[tag]),
                    mass(&|path| path[at] == tag) / total,
                    1e-9,
                );
            }
            if scheme == TagScheme::Bio {
                let entities = decoder.entities(logits).unwrap();
                assert_eq!(entities.len(), best.iter().filter(|&tag| tag % 2 == 1).count());
                for entity in entities {
                    let [first, last] = [entity.range.start, entity.range.end - 1]
                        .map(|row| rows.binary_search(&row).unwrap());
                    assert_eq!(tags[best[first]], format!("B-{}", entity.kind));
                    let has_it = |path: &[usize]| {
                        path[first..=last] == best[first..=last]
                            && path.get(last + 1) != Some(&(best[first] + 1))
                    };
                    assert_near(entity.confidence, mass(&has_it) / total, 1e-9);
                }
            }
        }
    }
}

#[test]
fn the_fast_path_gives_the_paths_of_an_input_ties_too() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for kinds in [1, 2, 4, 6, 8, 18, 40] {
        let spans = (0..kinds).flat_map(|kind| [format!("B-{kind}"), format!("I-{kind}")]);
        let model = Model::from_tags(["O".to_owned()].into_iter().chain(spans)).unwrap();
        let (count, mut decoder) = (2 * kinds + 1, model.decoder());
        for len in [40, 0, 1, 2, 17] {
            let mut score = |at: usize| match rng.random_range(0..5_u8) {
                0 if !at.is_multiple_of(count) => f32::NEG_INFINITY,
                score => score.into(),
            };
            let scores = Vec::from_iter((0..len * count).map(&mut score));
            let mut input = Input::new();
            scores.chunks(count).for_each(|row| _ = input.push_row(row));
            let logits = Logits::new(&scores, count);
            let mut path = Path::default();
            decoder.decode_into(logits, &mut path).unwrap();
            assert_eq!(path, decoder.n_best(&input).unwrap().next().unwrap());
            assert_eq!(measure(|| decoder.decode_into(logits, &mut path).unwrap()).count_total, 0);
        }
    }
}

#[test]
fn bad_scores_are_errors_with_their_shapes_or_position() {
    let model = Model::from_tags(BIO).unwrap();
    let mut scores = [0.0_f32; 15];
    let fails = |logits: Logits, words| {
        assert_error(model.decoder().decode(logits), ErrorKind::InvalidInput, words)
    };
    fails(Logits::new(&scores, 3), "3 scores, but the model has 5");
    fails(Logits::new(&scores, 0), "0 scores, but the model has 5");
    fails(Logits::new(&scores[1..], 5), "14 scores");
    fails(
        Logits::new(&scores, 5).with_mask(&[true; 4]),
        "4 entries, but the scores have the shape (3, 5)",
    );
    scores[11] = f32::NAN;
    fails(Logits::new(&scores, 5).with_mask(&[false, true, true]), "position 2");
    let masked = Logits::new(&scores, 5).with_mask(&[true, true, false]);
    assert_eq!(model.decoder().decode(masked).unwrap().states().len(), 2);
    let nothing = Logits::new(&[f32::NEG_INFINITY; 5], 5);
    assert_eq!(model.decoder().decode(nothing).unwrap_err().kind(), ErrorKind::NoPath);
    let zeros = [0.0; 25];
    assert_error(
        model.with_crf_scores(&zeros[..5], &zeros[..24], &zeros[..5]),
        ErrorKind::InvalidInput,
        "need 25",
    );
}

#[test]
fn tags_that_cannot_be_meant_are_refused() {
    assert_error(Model::from_tags(["O", "B-A", "I-B"]), ErrorKind::InvalidModel, "\"I-B\"");
    assert_error(Model::from_tags(["O", "O"]), ErrorKind::InvalidModel, "twice");
    assert!(Model::from_tags([""; 0]).is_err());
    let plain = Model::from_tags(["NOUN", "VERB"]).unwrap();
    let entities = plain.decoder().entities(Logits::new(&[0.0_f32; 2], 2));
    assert_error(entities, ErrorKind::WrongKind, "no entities");
}

#[cfg(feature = "files")]
#[test]
fn a_model_of_tags_loads_by_name() {
    use hmmkit::{Load, Registry, Save};
    let model = Model::from_tags(BIO).unwrap();
    let model = model.with_crf_scores(&[0.5; 5], &[0.25; 25], &[0.0; 5]).unwrap();
    assert_eq!(Model::from_ron(&model.to_ron().unwrap()).unwrap(), model);
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path().join("ner.ron")).unwrap();
    assert_eq!(*Registry::new().with_dir(folder.path()).load::<Model>("ner").unwrap(), model);
}
