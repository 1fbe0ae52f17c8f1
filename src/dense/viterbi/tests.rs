//! Every kernel, on every instruction set that this CPU has, against the exact one.

use fearless_simd::Level;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::dense::input::bound::BoundInput;
use crate::dense::path::Path;
use crate::dense::viterbi::driver::{Choice, Viterbi};
use crate::dense::{Hmm, Input, Sequence, State, Symbol};
use crate::score::{MIN_FLOAT, Scale};
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

const SYMBOLS: usize = 5;

fn levels() -> Vec<Level> {
    let mut levels = vec![Level::fallback(), Level::new()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(Level::new().as_sse2().map(Level::Sse2));
        levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
    }
    levels
}

/// Few different weights, all exact in binary, so that ties are everywhere.
fn row<K>(
    rng: &mut Xoshiro256PlusPlus,
    len: usize,
    density: f64,
    key: fn(usize) -> K,
) -> Vec<(K, f64)> {
    let mut entry = |at| {
        let weight = if rng.random_bool(0.02) {
            MIN_FLOAT
        } else {
            -0.25 * f64::from(rng.random_range(0..8))
        };
        rng.random_bool(density).then(|| (key(at), weight))
    };
    (0..len).filter_map(&mut entry).collect()
}

fn random_case(seed: u64) -> (Hmm, Input) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let states = [1, 2, 3, 4, 5, 8, 9, 16, 23, 33, 70][seed as usize % 11];
    let mut builder = Hmm::builder(states, SYMBOLS).scale(Scale::Log);
    builder =
        builder.start((0..states).map(|state| (State::new(state), -0.5 * (state % 3) as f64)));
    let emission_density = [0.1, 0.6, 1.0][rng.random_range(0..3)];
    for state in (0..states).map(State::new) {
        let density = [1.0, 0.3, 0.04][rng.random_range(0..=seed as usize % 3)];
        builder = builder
            .transition(state, row(rng, states, density, State::new))
            .emission(state, row(rng, SYMBOLS, emission_density, Symbol::new));
    }
    let some_states =
        |rng: &mut _| row(rng, states, 0.7, State::new).into_iter().map(|entry| entry.0);
    if rng.random_bool(0.3) {
        builder = builder.allowed(Symbol::new(0), some_states(rng)).end(row(
            rng,
            states,
            0.7,
            State::new,
        ));
    }
    let (mut input, has_extras) = (Input::new(), rng.random_bool(0.4));
    for position in 0..rng.random_range(1..150) {
        match rng.random_range(0..20) {
            0 => input.push(Symbol::UNKNOWN),
            1 if has_extras => input.push_candidates(row(rng, states, 0.8, State::new)),
            2 if has_extras => input.push(Symbol::new(1)).constrain(position, some_states(rng)),
            _ => input.push(Symbol::new(rng.random_range(0..SYMBOLS))),
        };
    }
    (builder.build().unwrap(), input)
}

fn decode(
    viterbi: &mut Viterbi,
    level: Level,
    choice: Choice,
    input: &BoundInput,
    options: &SearchOptions,
) -> Result<Path<State>, SearchFailure> {
    let mut path = Path::default();
    viterbi.run(level, choice, input, options, &mut path)?;
    input.account_for(&mut path);
    Ok(path)
}

#[test]
fn every_viterbi_kernel_gives_the_same_path() {
    let (mut viterbi, mut clear_of_the_floor) = (Viterbi::default(), 0);
    for seed in 0..660 {
        let (hmm, input) = random_case(seed);
        let input = BoundInput::unchecked(&hmm, input.view());
        for (top_k, beam) in [
            (None, None),
            (Some(1), None),
            (Some(3), None),
            (None, Some(0.5)),
            (Some(6), Some(1.0)),
        ] {
            let options = SearchOptions { top_k, beam, ..SearchOptions::default() };
            let mut run = |level, choice| decode(&mut viterbi, level, choice, &input, &options);
            let exact = run(Level::new(), Choice::Exact);
            clear_of_the_floor += usize::from(
                exact.as_ref().is_ok_and(|path| path.score.hits == input.certain_hits()),
            );
            let mut choices = vec![Choice::Sparse];
            if options.prunes(hmm.state_count()) {
                choices.extend((!hmm.has_dead_ends).then_some(Choice::DensePruned));
            } else {
                choices.push(Choice::Dense);
                choices.extend((hmm.state_count() <= 4).then_some(Choice::FourState));
            }
            for (&choice, level) in choices
                .iter()
                .flat_map(|choice| levels().into_iter().map(move |level| (choice, level)))
            {
                assert_eq!(
                    run(level, choice),
                    exact,
                    "seed {seed}, {choice:?}, {level:?}, {options:?}"
                );
            }
        }
    }
    assert!(
        clear_of_the_floor > 800,
        "only {clear_of_the_floor} cases were the vector kernels' to decide"
    );
}

#[test]
fn the_butterfly_kernel_gives_the_same_path() {
    let (mut viterbi, mut suited) = (Viterbi::default(), 0);
    for seed in 0..600 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut states = [0, 1, 2, 3].map(State::new);
        states.shuffle(rng);
        let [b, m, e, s] = states;
        let mut builder = Hmm::builder(4, SYMBOLS).scale(Scale::Log).start([(b, -0.5), (s, -0.5)]);
        for (from, to) in [(b, [m, e]), (m, [m, e]), (e, [b, s]), (s, [b, s])] {
            let moves = row(rng, 2, 1.0, |at| at).into_iter().map(|(at, weight)| (to[at], weight));
            builder =
                builder.transition(from, moves).emission(from, row(rng, SYMBOLS, 0.9, Symbol::new));
        }
        let hmm = builder.end(row(rng, 4, 0.8, State::new)).build().unwrap();
        let symbol = |index| if index < SYMBOLS { Symbol::new(index) } else { Symbol::UNKNOWN };
        let symbols: Vec<_> =
            (0..1 + seed % 40).map(|_| symbol(rng.random_range(0..=SYMBOLS))).collect();
        let input = BoundInput::unchecked(&hmm, symbols.view());
        let choice = Choice::suited_to(&input, &SearchOptions::default());
        suited += usize::from(matches!(choice, Choice::Butterfly(_)));
        let mut run =
            |level, choice| decode(&mut viterbi, level, choice, &input, &SearchOptions::default());
        let exact = run(Level::new(), Choice::Exact);
        assert!(levels().into_iter().all(|level| run(level, choice) == exact), "seed {seed}");
    }
    assert!(suited > 100, "only {suited} cases had the shape");
}

#[test]
fn the_scaled_passes_agree_with_logs_and_round_alike_everywhere() {
    let mut scaled_cases = 0;
    for seed in 0..220 {
        let (hmm, input) = random_case(seed);
        let mut decoder = hmm.decoder();
        let Ok(trellis) = decoder.trellis(&input) else { continue };
        let bound = BoundInput::unchecked(&hmm, input.view());
        scaled_cases += usize::from(decoder.forward.fill_table(Level::new(), &bound).is_some());
        let results = levels().into_iter().map(|level| {
            decoder.level = level;
            let posteriors = decoder.posteriors(&input).unwrap();
            let gammas = (0..input.len()).flat_map(|at| hmm.states().map(move |state| (at, state)));
            (
                posteriors.likelihood(),
                gammas.map(|(at, state)| posteriors.state(at, state)).collect::<Vec<_>>(),
            )
        });
        let results: Vec<_> = results.collect();
        assert!(results.iter().all(|result| *result == results[0]), "seed {seed}");

        let ((likelihood, gammas), expected) = (&results[0], trellis.forward_likelihood());
        assert_eq!(likelihood.hits, expected.hits, "seed {seed}");
        assert!((likelihood.finite - expected.finite).abs() < 1e-9, "seed {seed}");
        for (at, column) in gammas.chunks(hmm.state_count()).enumerate() {
            for (state, gamma) in hmm.states().zip(column) {
                let expected = trellis.cell(at, state).map_or(0.0, |cell| cell.gamma);
                assert!((gamma - expected).abs() < 1e-9, "seed {seed}, position {at}");
            }
        }
    }
    assert!(scaled_cases > 60, "only {scaled_cases} cases took the scaled passes");
}
