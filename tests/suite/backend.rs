//! Extreme weights, long inputs and bad ones.

use hmmkit::dense::{self, Hmm, State, Symbol};
use hmmkit::{ErrorKind, Input, Load, Model, Save, Scale, Score, UnknownSymbols};

use crate::support::*;

fn two_states(scale: Scale, transition: [[f64; 2]; 2], emission: [[f64; 2]; 2]) -> Hmm {
    let half = if scale == Scale::Log { 0.5_f64.ln() } else { 0.5 };
    Hmm::from_matrices(scale, &[half, half], &transition, &emission).unwrap()
}

#[test]
fn an_index_out_of_range_is_an_error() {
    let hmm = two_states(Scale::Probability, [[0.5; 2]; 2], [[0.5; 2]; 2]);
    let mut decoder = hmm.decoder();
    for index in [2, usize::MAX] {
        let symbols = [Symbol::new(0), Symbol::new(index)];
        assert_eq!(
            assert_error(decoder.decode(&symbols), ErrorKind::InvalidInput, "out of range")
                .position(),
            Some(1)
        );
        assert_error(decoder.likelihood(&symbols), ErrorKind::InvalidInput, "out of range");
        assert_error(hmm.expected_counts(&[symbols]), ErrorKind::InvalidInput, "sequence 0");
        assert_error(decoder.stream().push(&symbols), ErrorKind::InvalidInput, "out of range");
        let state = State::new(index);
        assert_error(
            decoder.decode(dense::Input::new().push_candidates([(state, 0.0)])),
            ErrorKind::InvalidInput,
            "out of range",
        );
        assert_error(
            decoder.decode(dense::Input::new().push(Symbol::new(0)).constrain(0, [state])),
            ErrorKind::InvalidInput,
            "out of range",
        );
        assert_error(
            decoder.score_path(&symbols[..1], &[state]),
            ErrorKind::InvalidInput,
            "out of range",
        );
        assert_error(
            Hmm::builder(2, 2).start([(state, 1.0)]).build(),
            ErrorKind::InvalidModel,
            "out of range",
        );
        assert_eq!(hmm.transition(state, state), Score::IMPOSSIBLE);
    }
}

#[test]
fn bad_inputs_and_options_name_their_cause() {
    let model = builtin::<TextModel>("weather");
    let decode = |build: fn(&mut Input<String, String>) -> &mut Input<String, String>| {
        model.decoder().decode(&*build(&mut Input::new()))
    };
    assert_error(
        decode(|input| input.push_row(&[0.0])),
        ErrorKind::InvalidInput,
        "1 scores for 2 states",
    );
    assert_error(
        decode(|input| input.push_row(&[0.0, f64::NAN])),
        ErrorKind::InvalidInput,
        "not a number",
    );
    assert_error(
        decode(|input| input.push_candidates([("Foggy", 0.0)])),
        ErrorKind::InvalidInput,
        "Foggy",
    );
    assert_error(
        decode(|input| input.push_candidates([("Rainy", 0.0); 2])),
        ErrorKind::InvalidInput,
        "two scores",
    );
    assert_error(
        decode(|input| input.push("walk").constrain(1, ["Rainy"])),
        ErrorKind::InvalidInput,
        "past the end",
    );
    assert_error(
        decode(|input| input.push("walk").constrain(0, ["Rainy"]).constrain(0, ["Sunny"])),
        ErrorKind::NoPath,
        "position 0",
    );
    assert_error(model.decoder().top_k(0).decode(["walk"]), ErrorKind::InvalidOption, "top-K");
    assert_error(model.decoder().beam(f64::NAN).decode(["walk"]), ErrorKind::InvalidOption, "beam");

    let mut strict = model.decoder().unknown_symbols(UnknownSymbols::Reject);
    assert_error(
        strict.decode(["walk", "swim"]),
        ErrorKind::UnknownSymbol,
        "\"swim\" at position 1",
    );
    let long = std::iter::repeat_n("walk", 5000).chain(["swim"]);
    assert_error(strict.likelihood(long), ErrorKind::UnknownSymbol, "position 5000");
}

#[test]
fn a_symbol_that_no_state_can_emit_is_no_path() {
    let hmm = two_states(Scale::Probability, [[0.5; 2]; 2], [[1.0, 0.0]; 2]);
    let (mut decoder, symbols) = (hmm.decoder(), [0, 0, 1, 0].map(Symbol::new));
    let errors = [
        decoder.decode(&symbols).err(),
        decoder.likelihood(&symbols).err(),
        decoder.posteriors(&symbols).err(),
    ];
    assert!(errors.iter().all(|error| {
        error.as_ref().is_some_and(|e| (e.kind(), e.position()) == (ErrorKind::NoPath, Some(2)))
    }));
}

#[test]
fn posterior_decoding_owns_up_to_an_impossible_path() {
    let model = Model::builder()
        .start([('a', 0.4), ('b', 0.3), ('c', 0.3)])
        .transition('a', [('a', 1.0)])
        .transition('b', [('c', 1.0)])
        .transition('c', [('c', 1.0)])
        .build()
        .unwrap();
    let path = model.decoder().decode_posterior([(), ()]).unwrap();
    assert_eq!((path.states(), path.score()), (&[&'a', &'c'][..], Score::IMPOSSIBLE));
}

#[test]
fn a_million_symbols_do_not_underflow() {
    let hmm = two_states(Scale::Probability, [[0.9, 0.1], [0.3, 0.7]], [[0.25, 0.75]; 2]);
    let symbols = vec![Symbol::new(0); 1_000_000];
    assert_near(hmm.decoder().likelihood(&symbols).unwrap().log_prob(), 1e6 * 0.25_f64.ln(), 1e-4);
    assert_near(
        hmm.decoder().posteriors(&symbols).unwrap().state(500_000, State::new(0)),
        0.75,
        1e-9,
    );
}

#[test]
fn weights_near_minus_700_do_not_underflow() {
    for (transition, emission) in [
        ([[-700.0; 2]; 2], [[-705.0; 2]; 2]),
        ([[0.0, -700.0], [-700.0, 0.0]], [[0.0, -740.0], [-740.0, 0.0]]),
    ] {
        let hmm = two_states(Scale::Log, transition, emission);
        let symbols: Vec<_> = (0..12).map(|at| Symbol::new(at / 3 % 2)).collect();
        let scores: Vec<f64> =
            hmm.decoder().n_best(&symbols).unwrap().map(|path| path.score().log_prob()).collect();
        let expected =
            scores[0] + scores.iter().map(|score| (score - scores[0]).exp()).sum::<f64>().ln();
        assert_near(hmm.decoder().likelihood(&symbols).unwrap().log_prob(), expected, 1e-9);
        assert_near(
            hmm.expected_counts(&[&symbols]).unwrap().likelihood().log_prob(),
            expected,
            1e-9,
        );
    }
}

#[test]
fn a_state_that_fades_past_f64_can_still_win() {
    let hmm = two_states(Scale::Probability, [[1.0, 0.0], [0.0, 1.0]], [[0.9, 0.1], [0.1, 0.9]]);
    let symbols: Vec<_> = (0..3000).map(|at| Symbol::new(usize::from(at >= 1000))).collect();
    let expected = 0.5_f64.ln() + 1000.0 * 0.1_f64.ln() + 2000.0 * 0.9_f64.ln();
    assert_near(hmm.decoder().likelihood(&symbols).unwrap().log_prob(), expected, 1e-7);
    assert_near(hmm.decoder().posteriors(&symbols).unwrap().state(999, State::new(1)), 1.0, 1e-9);
}

#[test]
fn many_unseen_characters_are_each_one_floor_hit() {
    let model = builtin::<Model<String, char>>("jieba-seg");
    let path = model.decoder().decode(std::iter::repeat_n('龘', 100_000)).unwrap();
    assert_eq!((path.score().floor_hits(), path.unknown_count()), (100_000, 100_000));
    assert!(path.score().finite_log_prob().is_finite());
}

#[test]
#[cfg(feature = "parallel")]
fn a_batch_keeps_its_order_and_its_options() {
    let model = builtin::<Model<String, char>>("jieba-pos");
    let texts: Vec<String> =
        (0..200).map(|at| "王龘今天去北京大学".chars().skip(at % 10).collect()).collect();
    let mut decoder = model.decoder().top_k(2);
    let batch = decoder.decode_batch(texts.iter().map(|text| text.chars()));
    assert!(
        texts.iter().zip(batch).all(|(text, path)| path.ok() == decoder.decode(text.chars()).ok())
    );
}

#[test]
fn a_stream_goes_on_after_a_dead_end_and_loses_nothing() {
    let model = Model::builder()
        .start([('s', 1.0)])
        .transition('s', [('s', 1.0)])
        .emission('s', [('a', 1.0), ('b', 0.0)]);
    let model = model.build().unwrap();
    let mut stream = model.decoder().stream();
    assert_error(stream.push("a?b??".chars()), ErrorKind::NoPath, "position 2");
    let settled = stream.push(['a']).unwrap();
    assert_eq!((settled.states().len(), settled.unknown_count()), (3, 1));
}

#[test]
#[cfg(feature = "random")]
fn sampling_is_seeded_and_obeys_the_model() {
    let model = Model::builder()
        .start([("a", 1.0)])
        .transition("a", [("a", 0.5), ("b", 0.3), ("dead", 0.2)])
        .transition("b", [("a", 1.0)])
        .emission("a", [('x', 0.5), ('y', 0.5)])
        .emission("b", [('y', 1.0)])
        .emission("dead", [('x', 1.0)])
        .allowed('y', ["b"])
        .end([("b", 1.0)]);
    let model = model.build().unwrap();
    let sample = model.sampler(7).sample(500).unwrap();
    assert_eq!(sample, model.sampler(7).sample(500).unwrap());
    assert_ne!(sample, model.sampler(8).sample(500).unwrap());
    let (states, symbols): (Vec<&&str>, Vec<&char>) = sample.into_iter().unzip();
    let score = model
        .decoder()
        .score_path(symbols.into_iter().copied().collect::<Vec<_>>(), states)
        .unwrap()
        .joint();
    assert!(score.is_possible() && score.floor_hits() == 0);
    assert_error(model.sampler(7).sample(1), ErrorKind::NoPath, "length 1");
    assert_error(model.sampler(7).sample(usize::MAX), ErrorKind::LimitExceeded, "too long");
}

#[test]
fn the_backend_trains_and_saves_counts_on_its_own() {
    let mut counts = dense::Counts::new();
    counts.add(
        [(0, 1), (1, 0), (1, 0)].map(|(state, symbol)| (State::new(state), Symbol::new(symbol))),
    );
    assert_eq!(dense::Counts::from_ron(&counts.to_ron().unwrap()).unwrap(), counts);
    let hmm = counts.estimate(Default::default()).unwrap();
    assert_eq!(
        hmm.decoder().decode(&[1, 0].map(Symbol::new)).unwrap().states(),
        [0, 1].map(State::new)
    );
}

#[test]
fn a_picture_is_well_formed_whatever_the_labels() {
    let labels = ["<script>&\"", "\u{1}]]>"];
    let model = Model::builder()
        .start(labels.map(|s| (s, 0.5)))
        .transition(labels[0], [(labels[0], 1.0)])
        .transition(labels[1], [(labels[0], 1.0)]);
    let model: Model<&str, &str> = model.build().unwrap();
    let trellis = model.decoder().top_k(1).trellis(labels).unwrap();
    let svg = trellis.to_svg(labels).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(
        document
            .descendants()
            .filter(|node| node.is_text() && node.text() == Some(labels[0]))
            .count(),
        2
    );
    let count = |mark: &str| svg.matches(mark).count() - 1;
    assert_eq!(
        (count("m-5 -5l10 10"), count("h-10l10 10z")),
        (1, 3),
        "pruned cells and floor hits, less the legend's"
    );
    assert_error(trellis.to_svg(["one"]), ErrorKind::InvalidInput, "2 headings");
}
