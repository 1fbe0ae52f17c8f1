//! What is allocated, counted by a global allocator.

use allocation_counter::measure;
use hmmkit::dense::{Hmm, Input, State, Symbol};
use hmmkit::lattice::Lattice;
use hmmkit::limits::MAX_STATES;
use hmmkit::text::Segmenter;
use hmmkit::{ErrorKind, Floor, Load, MIN_FLOAT, Model, Path, Scale, SearchOptions};

use crate::support::*;

#[test]
fn a_warm_decoder_allocates_nothing() {
    for name in ["jieba-seg", "jieba-pos"] {
        let model = builtin::<Model<String, char>>(name);
        for mut decoder in
            [model.decoder(), model.decoder().top_k(3), model.decoder().floor(Floor::Absorb)]
        {
            let mut path = Path::default();
            let mut decode_all = || {
                for text in ["我来到北京清华大学", "王龘今天去北京大学", "淫镕", "唯一可以讚美的是"]
                {
                    decoder.decode_into(text.chars(), &mut path).unwrap();
                }
            };
            (0..2).for_each(|_| decode_all());
            assert_eq!(measure(decode_all).count_total, 0, "{name}");
        }
    }
}

#[test]
fn a_warm_segmenter_allocates_nothing() {
    for name in ["jieba", "jieba-seg", "jieba-pos"] {
        let segmenter = builtin::<Segmenter>(name);
        let (mut worker, mut ends) = (segmenter.worker(), 0);
        let text = "我来到北京，e-mail 3.14";
        let mut cut =
            || worker.cut_each(text, |token| ends += usize::from(token.end() == text.len()));
        cut();
        assert_eq!((measure(cut).count_total, ends), (0, 2));
    }
}

#[test]
fn a_warm_lattice_allocates_nothing() {
    let mut lattice = Lattice::new().with_options(SearchOptions::new().top_k(1));
    let mut search = || {
        lattice.reset(50);
        for start in (0..50).rev() {
            lattice.push(start..start + 1, 'a', -1.0).unwrap();
            lattice.push(start / 2..start + 1, 'b', MIN_FLOAT).unwrap();
        }
        assert_eq!(lattice.best().unwrap().spans().len(), 50);
        assert!(lattice.with_pairs(|_, _| -1.0).best().is_ok() && lattice.sample(2.0, 7).is_ok());
        assert_eq!(lattice.posteriors().unwrap().len(), 100);
    };
    search();
    assert_eq!(measure(search).count_total, 0);
}

#[test]
fn the_likelihood_and_streams_take_memory_that_does_not_grow() {
    let model = builtin::<Model<String, char>>("jieba-seg");
    for text in ["我来到北京", "唯一可以讚美的是"] {
        let symbols = |len| text.chars().cycle().take(len);
        let likelihood =
            |len| measure(|| assert!(model.decoder().likelihood(symbols(len)).is_ok())).bytes_max;
        let stream = |len| {
            let mut stream = model.decoder().stream();
            measure(|| symbols(len).for_each(|symbol| assert!(stream.push([symbol]).is_ok())))
                .bytes_max
        };
        likelihood(10);
        assert_eq!((likelihood(10_000), stream(10_000)), (likelihood(100_000), stream(100_000)));
    }
}

#[test]
fn posteriors_take_memory_for_the_live_states_alone() {
    const STATES: usize = 500;
    let everywhere = || (0..STATES).map(|state| (State::new(state), 0.002));
    let builder = Hmm::builder(STATES, 0).start(everywhere());
    let hmm =
        everywhere().fold(builder, |builder, (from, _)| builder.transition(from, everywhere()));
    let (hmm, mut input) = (hmm.build().unwrap(), Input::new());
    for position in 0..50_000 {
        input.push_candidates([position % 7, 100].map(|state| (State::new(state), -1.0_f32)));
    }
    let peak = measure(|| {
        assert_near(hmm.decoder().posteriors(&input).unwrap().state(9, State::new(2)), 0.5, 1e-9)
    });
    assert!(peak.bytes_max < 12 << 20, "{} bytes; full columns would be 600 MB", peak.bytes_max);
}

#[test]
fn more_paths_take_next_to_no_more_memory() {
    let model = builtin::<TextModel>("weather");
    let symbols = || ["walk", "shop", "clean"].into_iter().cycle().take(1 << 15);
    let peak = |count| {
        measure(|| {
            assert_eq!(model.decoder().n_best(symbols()).unwrap().take(count).count(), count)
        })
        .bytes_max
    };
    assert!(peak(30) < peak(1) * 11 / 10 && peak(1) < 80 << 15, "{} bytes", peak(30));
}

#[test]
fn sparse_emissions_take_memory_in_proportion_to_their_entries() {
    const STATES: usize = 500;
    const WORDS: usize = 1_000_000;
    let peak = measure(|| {
        let everywhere = || (0..STATES).map(|state| (State::new(state), 0.002));
        let mut builder = Hmm::builder(STATES, WORDS).start(everywhere());
        for state in 0..STATES {
            let words = (state..WORDS).step_by(STATES).map(|word| (Symbol::new(word), 0.0005));
            builder = builder
                .transition(State::new(state), everywhere())
                .emission(State::new(state), words);
        }
        let (hmm, words) = (builder.build().unwrap(), [7, 999_999].map(Symbol::new));
        assert_eq!(hmm.decoder().decode(&words).unwrap().states(), [7, 499].map(State::new));
        assert!(hmm.expected_counts(&[words]).is_ok());
    });
    assert!(
        peak.bytes_max < 120 * WORDS as u64,
        "{} bytes; a full table would be 4 GB",
        peak.bytes_max
    );
}

#[test]
fn the_most_states_with_few_transitions_take_little_memory() {
    let ring = (0..MAX_STATES).fold(Model::builder().start([(0, 1.0)]), |builder, state| {
        builder.transition(state, [((state + 1) % MAX_STATES, 1.0)]).emission(state, [('a', 1.0)])
    });
    let peak = measure(|| {
        let model = ring.build().unwrap();
        assert_eq!(model.decoder().decode("aaa".chars()).unwrap().states(), [&0, &1, &2]);
        assert_eq!(model.decoder().likelihood("aaa".chars()).unwrap().prob(), 1.0);
    });
    assert!(peak.bytes_max < 10 << 20, "{} bytes", peak.bytes_max);
}

#[test]
fn limits_refuse_before_the_memory_is_taken() {
    let names: String = (0..100_000).map(|state| format!("\"{state}\",")).collect();
    let vast = format!(
        "Model(version: 1, states: [{names}], start: {{\"0\": 0}}, transition: {{}}, emission: {{}})"
    );
    let peak = measure(|| {
        _ = assert_error(TextModel::from_ron(&vast), ErrorKind::LimitExceeded, "too many states")
    });
    assert!(peak.bytes_max < 30 << 20);

    let hmm = Hmm::from_matrices(Scale::Log, &[0.0; 64], &[[0.0; 64]; 64], &[[0.0]; 64]).unwrap();
    let (mut decoder, long) =
        (hmm.decoder().max_trellis_bytes(1 << 20), vec![Symbol::new(0); 100_000]);
    let peak = measure(|| {
        let errors = [
            decoder.decode(&long).err(),
            decoder.posteriors(&long).err(),
            decoder.n_best(&long).err(),
        ];
        assert!(errors.iter().all(|error| {
            error.as_ref().is_some_and(|error| error.kind() == ErrorKind::LimitExceeded)
        }));
    });
    assert!(peak.bytes_max < 100_000);
}
