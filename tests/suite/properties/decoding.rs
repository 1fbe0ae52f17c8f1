//! Best paths, n-best lists and streams.

#[cfg(feature = "interchange")]
use hmmkit::format::{export_json, import_json};
use hmmkit::{ErrorKind, Floor, Load, Model, Path, Save};

use super::case::{Case, input_of};
use super::oracle::with_paths;
#[cfg(feature = "interchange")]
use crate::support::reader;

fn states(path: &Path<&usize>) -> Vec<usize> {
    path.states().iter().map(|&&state| state).collect()
}

#[test]
fn decoding_finds_the_best_of_all_paths() {
    let (mut floored, mut tied, mut ignoring, mut failing) = (0, 0, 0, 0);
    for case in Case::all(0..6000) {
        let model = case.model();
        let Some((path, all)) = with_paths(&case, case.decoder(&model).decode(case.input())) else {
            failing += 1;
            continue;
        };
        assert!(all.walks[0].has_score(path.score()), "{case:?}");
        assert_eq!(
            (states(&path), path.ignored_allowed()),
            (all.walks[0].states.clone(), &all.ignored_allowed[..]),
            "{case:?}"
        );
        assert_eq!(
            case.decoder(&model).trellis(case.input()).unwrap().best_path(),
            path,
            "{case:?}"
        );
        floored += usize::from(path.score().floor_hits() > 0);
        tied += usize::from(all.walks.get(1).is_some_and(|second| second.has_score(path.score())));
        ignoring += usize::from(!path.ignored_allowed().is_empty());
    }
    assert!(
        [floored, tied, ignoring, failing].iter().all(|&cases| cases > 100),
        "the cases are too tame"
    );
}

#[test]
fn pruning_that_spares_the_best_path_gives_it() {
    let mut pruned_cases = 0;
    for case in Case::all(0..3000).map(Case::unpruned).filter(|case| case.states > 1) {
        let (model, input) = (case.model(), case.input());
        let Ok(exact) = model.decoder().decode(&input) else { continue };
        let mut decoder = model.decoder().top_k(case.states / 2);
        let Ok(trellis) = decoder.trellis(&input) else { continue };
        let spares = |(at, state): (usize, &&usize)| {
            trellis.cell(at, *state).is_some_and(|cell| !cell.pruned)
        };
        let pruned = decoder.decode(&input).unwrap();
        if exact.states().iter().enumerate().all(spares)
            && pruned.ignored_allowed() == exact.ignored_allowed()
        {
            assert_eq!(pruned, exact, "{case:?}");
            pruned_cases +=
                usize::from((0..input.len()).any(|at| trellis.column(at).any(|cell| cell.pruned)));
        }
    }
    assert!(pruned_cases > 100, "only {pruned_cases} cases dropped a state");
}

#[test]
fn n_best_lists_every_path_once_in_order() {
    for case in Case::all(0..2500) {
        let (model, input) = (case.model(), case.input());
        let Some((paths, all)) = with_paths(&case, case.decoder(&model).n_best(&input)) else {
            continue;
        };
        let paths: Vec<_> = paths.collect();
        assert_eq!(paths[0], case.decoder(&model).decode(&input).unwrap(), "{case:?}");
        assert_eq!(paths.len(), all.walks.len(), "{case:?}");
        assert!(
            all.walks.iter().zip(&paths).all(|(walk, path)| walk.has_score(path.score())),
            "{case:?}"
        );
        assert!(
            paths.iter().map(states).eq(all.walks.into_iter().map(|walk| walk.states)),
            "{case:?}"
        );

        let mut absorbing = case.decoder(&model).floor(Floor::Absorb);
        assert_eq!(
            absorbing.n_best(&input).ok().and_then(|mut paths| paths.next()),
            absorbing.decode(&input).ok()
        );
    }
}

/// The case's input, many times over.
fn lengthened(mut case: Case) -> Case {
    case.steps = case.steps.iter().cycle().take(case.steps.len() * 7).cloned().collect();
    case
}

#[test]
fn a_stream_equals_batch_decoding() {
    let mut settled_early = 0;
    for case in Case::all(0..3000).map(lengthened) {
        let model = case.model();
        let mut decoder = case.decoder(&model).floor(if case.seed % 3 == 0 {
            Floor::Absorb
        } else {
            Floor::Count
        });
        let mut stream = decoder.stream();
        let streamed = (|| {
            let mut states = Vec::new();
            for piece in case.steps.chunks(1 + case.seed as usize % 4) {
                let settled = stream.push(input_of(piece))?;
                assert!(settled.start() == states.len() && settled.forced().is_empty());
                states.extend(settled.states());
            }
            settled_early += states.len();
            let (rest, score) = stream.finish()?;
            states.extend(rest.states());
            Ok::<_, hmmkit::Error>((states, score))
        })();
        match (streamed, decoder.decode(case.input())) {
            (Ok(streamed), Ok(batch)) => {
                assert_eq!(streamed, (batch.states().to_vec(), batch.score()), "{case:?}")
            }
            (Err(streamed), Err(batch)) if streamed.kind() == ErrorKind::NoPath => {
                assert_eq!(streamed.to_string(), batch.to_string(), "{case:?}");
            }
            (streamed, batch) => assert!(streamed.is_err() && batch.is_err(), "{case:?}"),
        }
    }
    assert!(settled_early > 10_000);
}

#[test]
fn a_maximum_lag_holds_and_says_when_it_chose() {
    let mut forced_cases = 0;
    'cases: for case in Case::all(0..2000).map(lengthened).map(Case::unpruned) {
        let (model, lag) = (case.model(), case.seed as usize % 4);
        let Ok(batch) = model.decoder().decode(case.input()) else { continue };
        let (mut stream, mut states, mut was_forced) =
            (model.decoder().stream().max_lag(lag), Vec::new(), false);
        for (position, step) in case.steps.chunks(1).enumerate() {
            let Ok(settled) = stream
                .push(input_of(step))
                .inspect_err(|e| assert_eq!(e.kind(), ErrorKind::PrunedAway))
            else {
                continue 'cases;
            };
            was_forced |= !settled.forced().is_empty();
            states.extend(settled.states());
            assert!(position + 1 - states.len() <= lag, "{case:?}");
            assert!(was_forced || batch.states().starts_with(&states), "{case:?}");
        }
        forced_cases += usize::from(was_forced);
        if let Ok((rest, score)) = stream.finish() {
            states.extend(rest.states());
            let scored = model.decoder().score_path(case.input(), states).unwrap().joint();
            // Forcing can put an allowed set out of reach that batch decoding obeys.
            assert!(scored == score || case.allowed.iter().any(Option::is_some), "{case:?}");
        }
    }
    assert!(forced_cases > 100);
}

#[test]
fn saving_and_loading_changes_nothing() {
    for case in Case::all(0..500) {
        let model = case.model();
        let text = model.to_ron().unwrap();
        let loaded = Model::<usize, usize>::from_ron(&text).unwrap();
        assert_eq!((&loaded, loaded.to_ron().unwrap()), (&model, text));
        #[cfg(feature = "interchange")]
        assert_eq!(import_json(reader(&export_json(&model).unwrap())).ok(), Some(model));
    }
}
