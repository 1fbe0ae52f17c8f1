//! Baum-Welch and supervised counting, by example.

use std::ops::ControlFlow;

use hmmkit::{
    BaumWelch, Counts, Ends, ErrorKind, Estimator, Input, Load, Model, Save, Smoothing, StopReason,
    Table,
};

use crate::support::*;

fn diary() -> Vec<Vec<&'static str>> {
    ["walk walk shop clean", "clean shop shop walk walk"]
        .iter()
        .map(|line| line.split(' ').collect())
        .collect()
}

#[test]
fn rows_without_counts_keep_their_values() {
    let model = Model::builder()
        .start([("a", 1.0)])
        .transition("a", [("a", 0.3), ("b", 0.7)])
        .emission("a", [('x', 0.5), ('y', 0.5)])
        .emission("b", [('x', 0.2), ('y', 0.8)]);
    let model = model.build().unwrap();
    let counts = model.expected_counts([['x'], ['x']]).unwrap();
    let fitted = model.update(&counts, &BaumWelch::new()).unwrap();
    assert_eq!(
        (fitted.transition("a", "b"), fitted.emission("b", 'y')),
        (model.transition("a", "b"), model.emission("b", 'y'))
    );
    assert_eq!(
        (fitted.emission("a", 'x').prob(), fitted.emission("a", 'y').floor_hits()),
        (1.0, 1)
    );
    let loaded = Model::<String, char>::from_ron(&fitted.to_ron().unwrap()).unwrap();
    assert_eq!(loaded.decoder().decode("xy".chars()).unwrap().states(), ["a", "b"]);
}

#[test]
fn transitions_keep_the_share_that_they_leave_to_ending() {
    let mut counts = Counts::<char, char>::new();
    counts.add([('N', 'x'), ('V', 'y')]);
    counts.add([('V', 'x'), ('V', 'y'), ('N', 'x'), ('N', 'y')]);
    let model = counts.estimate(Estimator::new().ends(Ends::Counted)).unwrap();
    let (fitted, report) = model.fit(["xyyx".chars(), "yx".chars()], BaumWelch::new()).unwrap();
    assert!(report.history().is_sorted() && !fitted.transitions().eq(model.transitions()));
    for from in ['N', 'V'] {
        let moves: f64 = ['N', 'V'].map(|to| fitted.transition(from, to).prob()).iter().sum();
        assert_near(moves + fitted.end(from).prob(), 1.0, 1e-12);
    }
}

#[test]
fn minimums_fit_beside_the_share_left_to_ending() {
    let model = ['a', 'b'].into_iter().fold(Model::builder(), |builder, state| {
        let builder = builder.start([(state, 0.5)]).end([(state, 0.5)]);
        builder.transition(state, [('a', 0.25), ('b', 0.25)]).emission(state, [(state, 1.0)])
    });
    let model = model.build().unwrap();
    let fit = |least| model.fit(["aaab".chars()], BaumWelch::new().min_state_prob(least));
    for (least, expected) in [(0.1, [0.3, 0.2]), (0.25, [0.25, 0.25])] {
        let (fitted, _) = fit(least).unwrap();
        assert_figures(['a', 'b'].map(|to| fitted.transition('a', to).prob()), &expected);
    }
    assert_error(fit(0.3), ErrorKind::InvalidOption, "more than the 0.5000 that its end weight");
}

#[test]
fn an_impossible_sequence_is_named() {
    let model = Model::builder()
        .start([(0, 1.0)])
        .transition(0, [(0, 1.0)])
        .emission(0, [('a', 1.0), ('b', 0.0)]);
    let sequences =
        (0..30_000).map(|at| if at == 20_001 || at == 29_000 { "aab" } else { "aaa" }.chars());
    let error = assert_error(
        model.build().unwrap().fit(sequences, BaumWelch::new()),
        ErrorKind::NoPath,
        "sequence 20001",
    );
    assert_eq!((error.sequence(), error.position()), (Some(20_001), Some(2)));
}

#[test]
fn a_random_start_learns_a_cycle() {
    let text = "abc".repeat(30);
    for seed in 0..20 {
        let (model, report) =
            Model::<u8, char>::fit_random(0..3, [text.chars()], BaumWelch::new().seed(seed))
                .unwrap();
        assert!(report.final_likelihood().log_prob() > -0.01, "seed {seed}: {report:?}");
        let path = model.decoder().decode("abcabc".chars()).unwrap().into_states();
        assert!(
            path[..3] == path[3..]
                && path[0] != path[1]
                && path[1] != path[2]
                && path[0] != path[2]
        );
    }
}

#[test]
fn the_result_is_the_same_for_any_number_of_threads() {
    let model = builtin::<TextModel>("boxes");
    let mut sampler = model.sampler(1);
    let corpus: Vec<Vec<&String>> = (0..3000)
        .map(|at| sampler.sample(20 + at % 60).unwrap().into_iter().map(|pair| pair.1).collect())
        .collect();
    let fit = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| model.fit(corpus.clone(), BaumWelch::new().max_updates(2)).unwrap())
    };
    assert!([2, 5].map(fit).iter().all(|result| *result == fit(1)));
}

#[test]
fn frozen_tables_and_pseudo_counts() {
    let model = builtin::<TextModel>("weather");
    let (fitted, _) = model
        .fit(diary(), BaumWelch::new().freeze(Table::Start).freeze(Table::Transition))
        .unwrap();
    assert!(
        fitted.transitions().eq(model.transitions())
            && fitted.start("Rainy") == model.start("Rainy")
    );
    assert!(!fitted.emissions().eq(model.emissions()));

    let counts = model.expected_counts([["walk", "read"]]).unwrap();
    let updated = model.update(&counts, &BaumWelch::new().pseudo_count(0.5)).unwrap();
    let seen = counts.emission("Sunny", "walk") + counts.emission("Sunny", "read");
    assert_near(updated.emission("Sunny", "shop").prob(), 0.5 / (seen + 4.0 * 0.5), 1e-12);
}

#[test]
fn bad_options_say_what_is_wrong() {
    let fit = |options| builtin::<TextModel>("weather").fit(diary(), options);
    assert_error(
        fit(BaumWelch::new().min_state_prob(0.6)),
        ErrorKind::InvalidOption,
        "0.6 times the 2 entries",
    );
    assert_error(
        fit(BaumWelch::new().min_emission_prob(0.4)),
        ErrorKind::InvalidOption,
        "0.4 times the 3 entries",
    );
    assert_error(fit(BaumWelch::new().tolerance(f64::NAN)), ErrorKind::InvalidOption, "tolerance");
    assert_error(
        builtin::<TextModel>("weather").fit([[""; 0]], BaumWelch::new()),
        ErrorKind::InvalidInput,
        "nothing to train on",
    );
    assert_error(
        Model::<u32, char>::fit_random(0..10_000, [['a']], BaumWelch::new()),
        ErrorKind::LimitExceeded,
        "10000 by 10000",
    );
}

#[test]
fn the_callback_sees_each_update_and_can_stop() {
    let mut seen = Vec::new();
    let options = BaumWelch::new().on_update(|progress| {
        seen.push(progress.likelihood);
        if progress.updates == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let (_, report) = builtin::<TextModel>("weather").fit(diary(), options).unwrap();
    assert_eq!(
        (report.stop_reason(), report.updates(), report.history()),
        (StopReason::Callback, 3, &seen[..])
    );
}

#[test]
fn constraints_give_training_on_partly_labelled_data() {
    let mut input = Input::from_symbols("abababab".chars());
    input.constrain(0, ["vowel"]).constrain(1, ["consonant"]);
    let (model, _) =
        Model::<String, char>::fit_random(["consonant", "vowel"], [&input], BaumWelch::new())
            .unwrap();
    assert!(
        model.emission("vowel", 'a').prob() > 0.99
            && model.emission("consonant", 'b').prob() > 0.99
    );
}

#[test]
fn counting_then_smoothing() {
    let (mut counts, mut shard) = (Counts::<char, char>::new(), Counts::new());
    counts.add([('N', 'x'), ('V', 'y')]);
    shard.add([('V', 'z'), ('V', 'y'), ('N', 'x'), ('V', 'y')]);
    counts.merge(&shard);
    let estimate = |smoothing, ends| {
        counts
            .estimate(Estimator::new().transitions(smoothing).emissions(smoothing).ends(ends))
            .unwrap()
    };

    let plain = estimate(Smoothing::None, Ends::Counted);
    assert_figures(
        [plain.transition('V', 'N'), plain.end('V'), plain.end('N'), plain.emission('V', 'y')]
            .map(|s| s.prob()),
        &[0.25, 0.5, 0.0, 0.75],
    );
    let additive = estimate(Smoothing::Additive(1.0), Ends::Free);
    assert_figures(
        [additive.transition('N', 'N'), additive.emission('N', 'z'), additive.end('N')]
            .map(|s| s.prob()),
        &[0.25, 0.2, 1.0],
    );
    // N was followed twice, by one kind of state. Of 8 outcomes in all, 2 were N.
    let witten_bell = estimate(Smoothing::WittenBell, Ends::Counted);
    assert_near(witten_bell.transition('N', 'N').prob(), (2.0 / 8.0) / 3.0, 1e-12);
    assert!(witten_bell.warnings().is_empty());
    assert_error(
        Counts::<char, char>::new().estimate(Estimator::new()),
        ErrorKind::InvalidInput,
        "nothing to train on",
    );
}

#[test]
fn an_update_refuses_counts_that_another_model_expected() {
    let model = builtin::<TextModel>("weather");
    let counts = model.expected_counts([["walk", "shop"]]).unwrap();
    let next = model.update(&counts, &BaumWelch::new()).unwrap();
    assert_error(next.update(&counts, &BaumWelch::new()), ErrorKind::InvalidInput, "another model");
}

#[test]
fn fitting_needs_a_transition_unless_they_are_frozen() {
    let model = builtin::<Model<String, String>>("weather");
    let singles = [["walk"], ["shop"]];
    let error = model.fit(singles, BaumWelch::new()).unwrap_err();
    assert!(error.to_string().contains("no sequence has a transition"), "{error}");
    assert!(model.fit(singles, BaumWelch::new().freeze(hmmkit::Table::Transition)).is_ok());
}
