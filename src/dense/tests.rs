//! Every kernel, on every instruction set that this CPU has, against the exact one.

use fearless_simd::Level;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::input::bound::BoundInput;
use super::input::observed::{Input, Sequence};
use super::path::Path;
use super::query::decoder::{Algorithms, Decoder};
use super::query::hmm::Hmm;
use super::scaled::forward::Forward;
use super::scaled::sparse;
use super::tables::given::{GivenBackoff, Indices, Tables};
use super::tables::index::{State, Symbol};
use super::viterbi::choice::Choice;
use super::viterbi::driver::Viterbi;
use super::viterbi::shortlist;
use super::viterbi::sparse::Stop;
use crate::score::{MIN_FLOAT, Scale};
use crate::search::options::{Floor, SearchOptions};
use crate::search::scratch::Scratch;

const SYMBOLS: usize = 5;

fn levels() -> Vec<Level> {
    #[allow(unused_mut, reason = "only x86 has more levels")]
    let mut levels = vec![Level::fallback(), Level::new()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(Level::new().as_sse2().map(Level::Sse2));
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
    let states = [1, 2, 3, 4, 5, 8, 9, 16, 23, 33, 70][seed as usize % 11];
    case_of_size(seed, states, 150)
}

/// Models on both sides of 256 states, past which an index outgrows a byte, with short inputs.
fn large_cases(states: usize) -> impl Iterator<Item = (Hmm, Input)> {
    (0..12).map(move |seed| case_of_size(seed + 12 * states as u64, states, 16))
}

fn cases_of_every_size(small: u64) -> impl Iterator<Item = (Hmm, Input)> {
    (0..small).map(random_case).chain([200, 256, 300].into_iter().flat_map(large_cases))
}

fn case_of_size(seed: u64, states: usize, positions: usize) -> (Hmm, Input) {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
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
    for position in 0..rng.random_range(1..positions) {
        match rng.random_range(0..20) {
            0 => input.push(Symbol::UNKNOWN),
            1 if has_extras => input.push_candidates(row(rng, states, 0.8, State::new)),
            2 if has_extras => input.push(Symbol::new(1)).constrain(position, some_states(rng)),
            _ => input.push(Symbol::new(rng.random_range(0..SYMBOLS))),
        };
    }
    (builder.build().unwrap(), input)
}

/// Checks that a kernel itself gives the exact path whenever that is clear of the floor, and no
/// other path ever. Returns the path that it gave, if any, and whether that is clear.
fn check_kernel(
    viterbi: &mut Viterbi,
    choice: Choice,
    input: &BoundInput,
    options: &SearchOptions,
) -> Option<bool> {
    let mut exact = Path::default();
    let outcome = viterbi.run_exact(input, options, &mut exact);
    let exact = outcome.ok().map(|score| Path { score, ..exact });
    let is_clear = exact.as_ref().is_some_and(|path| {
        path.score.hits == input.certain_hits() && path.ignored_allowed.is_empty()
    });
    let mut has_answered = false;
    for level in levels() {
        let mut path = Path::default();
        let score = viterbi.run_vectors(level, choice, input, options, &mut path);
        if let Err(Stop::NoPath(failure)) = score {
            assert_eq!(outcome, Err(failure), "{options:?}");
        }
        let path = score.ok().map(|score| Path { score, ..path });
        has_answered = path.is_some();
        if has_answered || is_clear {
            assert_eq!(path, exact, "{level:?}, {options:?}");
        }
    }
    has_answered.then_some(is_clear)
}

/// Checks every kernel that applies. Returns how many paths clear of the floor each one gave, and
/// how many others they gave in all.
fn check_kernels(cases: impl Iterator<Item = (Hmm, Input)>) -> ([usize; 5], usize) {
    let mut viterbi = Viterbi::default();
    let mut answered = [0; 5];
    let mut bridged = 0;
    for (hmm, input) in cases {
        let (weights, layouts) = (&hmm.weights, &hmm.layouts.viterbi);
        let (input, exact) = (BoundInput::unchecked(weights, input.view()), SearchOptions::new());
        for options in [
            exact,
            exact.top_k(1),
            exact.top_k(3),
            exact.top_k(7),
            exact.beam(0.5),
            exact.top_k(6).beam(1.0),
            exact.top_k(18),
        ] {
            let prunes = options.prunes(hmm.state_count());
            let kernels = [
                Some(Choice::Sparse(layouts.sparse(weights))),
                (!prunes).then(|| Choice::Dense(layouts.dense(weights))),
                (!prunes && hmm.state_count() <= 4)
                    .then(|| Choice::FourState(layouts.four_state(weights))),
                (prunes && shortlist::suits(&input, &options))
                    .then(|| Choice::Shortlist(layouts.shortlist(weights))),
                (prunes && !weights.has_dead_ends)
                    .then(|| Choice::DensePruned(layouts.dense(weights))),
            ];
            for (count, kernel) in answered.iter_mut().zip(kernels) {
                let outcome =
                    kernel.and_then(|choice| check_kernel(&mut viterbi, choice, &input, &options));
                *count += usize::from(outcome == Some(true));
                bridged += usize::from(outcome == Some(false));
            }
            let sparse = Choice::Sparse(layouts.sparse(weights));
            check_kernel(&mut viterbi, sparse, &input, &options.floor(Floor::Absorb));
        }
    }
    (answered, bridged)
}

#[test]
fn the_viterbi_kernels_agree_on_hundreds_of_states() {
    for states in [200, 256, 300] {
        let ([sparse, dense, _, shortlist, dense_pruned], _) = check_kernels(large_cases(states));
        let answered = [sparse, dense, dense_pruned];
        assert!(answered.iter().all(|&cases| cases > 2), "{states} states: {answered:?}");
        assert_eq!(shortlist > 2, states <= 256);
    }
}

#[test]
fn every_viterbi_kernel_gives_the_same_path() {
    let (answered, bridged) = check_kernels((0..286).map(random_case));
    assert!(answered.iter().all(|&cases| cases > 20), "the cases are too tame: {answered:?}");
    assert!(bridged > 100, "only {bridged} cases were bridged");
}

/// After a large emission, offers that differ round to the same sum, and so tie as jieba has it.
#[test]
fn the_kernels_absorb_as_the_exact_one_does() {
    let (mut viterbi, mut differing) = (Viterbi::default(), [0; 5]);
    for seed in 0..200 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut builder = Hmm::builder(4, 2)
            .scale(Scale::Log)
            .start([0, 3].map(|state| (State::new(state), 0.0)));
        for (from, to) in [[1, 2], [1, 2], [0, 3], [0, 3]].into_iter().enumerate() {
            let transitions = to.map(|to| (State::new(to), -rng.random::<f64>()));
            let emissions = [(Symbol::new(0), -rng.random::<f64>()), (Symbol::new(1), -1e17)];
            builder = builder
                .transition(State::new(from), transitions)
                .emission(State::new(from), emissions);
        }
        let (hmm, symbols) = (builder.build().unwrap(), [0, 0, 0, 1].map(Symbol::new));
        let (weights, layouts) = (&hmm.weights, &hmm.layouts.viterbi);
        let (input, absorb) = (
            BoundInput::unchecked(weights, symbols.view()),
            SearchOptions::new().floor(Floor::Absorb),
        );
        let kernels = [
            (Choice::Butterfly(layouts.butterfly(weights).unwrap()), absorb),
            (Choice::Dense(layouts.dense(weights)), absorb),
            (Choice::Sparse(layouts.sparse(weights)), absorb),
            (Choice::DensePruned(layouts.dense(weights)), absorb.top_k(3)),
            (Choice::Shortlist(layouts.shortlist(weights)), absorb.top_k(3)),
        ];
        for (count, (choice, options)) in differing.iter_mut().zip(kernels) {
            assert_eq!(check_kernel(&mut viterbi, choice, &input, &options), Some(true));
            let decode = |options| hmm.decoder().with_options(options).decode(&symbols).unwrap();
            *count += usize::from(decode(options) != decode(options.floor(Floor::Count)));
        }
    }
    assert!(differing.iter().all(|&cases| cases > 20), "rounding made too few ties: {differing:?}");
}

#[test]
fn the_butterfly_kernel_gives_the_same_path() {
    let (mut viterbi, mut answered) = (Viterbi::default(), [0; 6]);
    for seed in 0..600 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut states = [0, 1, 2, 3].map(State::new);
        states.shuffle(rng);
        let [b, m, e, s] = states;
        let mut builder = Hmm::builder(4, SYMBOLS).scale(Scale::Log).start([(b, -0.5), (s, -0.5)]);
        for (from, to) in [(b, [m, e]), (m, [m, e]), (e, [b, s]), (s, [b, s])] {
            let transitions =
                row(rng, 2, 1.0, |at| at).into_iter().map(|(at, weight)| (to[at], weight));
            builder = builder
                .transition(from, transitions)
                .emission(from, row(rng, SYMBOLS, 0.9, Symbol::new));
        }
        let hmm = builder.end(row(rng, 4, 0.8, State::new)).build().unwrap();
        let symbol = |index| if index < SYMBOLS { Symbol::new(index) } else { Symbol::UNKNOWN };
        let symbols: Vec<_> =
            (0..1 + seed % 40).map(|_| symbol(rng.random_range(0..=SYMBOLS))).collect();
        let input = BoundInput::unchecked(&hmm.weights, symbols.view());
        let exact = SearchOptions::new();
        let ways = [
            exact,
            exact.top_k(1),
            exact.top_k(2),
            exact.top_k(3).beam(1.0),
            exact.beam(0.5),
            exact.top_k(2).floor(Floor::Absorb),
        ];
        for (options, answered) in ways.iter().zip(&mut answered) {
            if let Some(choice @ (Choice::Butterfly(_) | Choice::ButterflyPruned(_))) =
                hmm.layouts.viterbi.choose(&input, options)
            {
                *answered +=
                    usize::from(check_kernel(&mut viterbi, choice, &input, options).is_some());
            }
        }
    }
    assert!(
        answered[0] > 100 && answered.iter().all(|&cases| cases > 10),
        "it answered only {answered:?}"
    );
}

#[test]
fn the_scaled_passes_agree_with_logs_and_round_alike_everywhere() {
    let mut scaled_cases = 0;
    for (case, (hmm, input)) in cases_of_every_size(220).enumerate() {
        let mut decoder = hmm.decoder();
        let Ok(trellis) = decoder.trellis(&input) else { continue };
        let bound = BoundInput::unchecked(&hmm.weights, input.view());
        let layout = hmm.layouts.scaled(&hmm.weights, &SearchOptions::new()).unwrap();
        scaled_cases +=
            usize::from(Forward::default().fill_table(Level::new(), layout, &bound).is_some());
        let results = levels().into_iter().map(|level| {
            let buffers = Scratch::Own(Some(Algorithms::on(level)));
            let mut decoder = Decoder::new(&hmm.weights, &hmm.layouts, buffers);
            let posteriors = decoder.posteriors(&input).unwrap();
            let gammas = (0..input.len()).flat_map(|at| hmm.states().map(move |state| (at, state)));
            (
                posteriors.likelihood(),
                gammas.map(|(at, state)| posteriors.state(at, state)).collect::<Vec<_>>(),
            )
        });
        let results: Vec<_> = results.collect();
        assert!(results.iter().all(|result| *result == results[0]), "case {case}");

        let ((likelihood, gammas), expected) = (&results[0], trellis.forward_likelihood());
        assert_eq!(likelihood.hits, expected.hits, "case {case}");
        assert!((likelihood.finite - expected.finite).abs() < 1e-9, "case {case}");
        for (at, column) in gammas.chunks(hmm.state_count()).enumerate() {
            for (state, gamma) in hmm.states().zip(column) {
                let expected = trellis.cell(at, state).map_or(0.0, |cell| cell.gamma);
                assert!((gamma - expected).abs() < 1e-9, "case {case}, position {at}");
            }
        }
    }
    assert!(scaled_cases > 60, "only {scaled_cases} cases took the scaled passes");
}

#[test]
fn the_sparse_passes_agree_with_logs() {
    let (mut buffers, mut table, mut answered) =
        (sparse::Buffers::default(), Default::default(), 0);
    for (case, (hmm, input)) in cases_of_every_size(330).enumerate() {
        let (layout, bound) = (
            hmm.layouts.scaled_sparse(&hmm.weights),
            BoundInput::unchecked(&hmm.weights, input.view()),
        );
        let Some(likelihood) = buffers.run(layout, &bound, &mut table) else { continue };
        answered += 1;
        let trellis = hmm.decoder().trellis(&input).unwrap();
        let is_near = |a: f64, b: f64| (a - b).abs() < 1e-9;
        let expected = trellis.forward_likelihood();
        assert!(
            likelihood.hits == expected.hits && is_near(likelihood.finite, expected.finite),
            "case {case}"
        );
        for (at, cell) in
            (0..input.len()).flat_map(|at| trellis.column(at).map(move |cell| (at, cell)))
        {
            let Some(to) = table.cell(at, cell.state) else {
                assert_eq!(cell.gamma, 0.0, "case {case}");
                continue;
            };
            let arriving = |from: &sparse::Cell| {
                from.alpha * layout.transition(from.state, to.state) * to.onward
            };
            let arrived = at
                .checked_sub(1)
                .map_or(to.gamma, |before| table.column(before).iter().map(arriving).sum());
            assert!(
                is_near(to.gamma, cell.gamma) && is_near(arrived, cell.gamma),
                "case {case}, position {at}"
            );
        }
    }
    assert!(answered > 90, "it answered only {answered} cases");
}

/// A model too large to be written out. Some states have many listed sources, and some listed pairs weigh
/// less than backing off would.
fn backoff_case(seed: u64) -> (Hmm, Input) {
    const STATES: usize = 260;
    let (hmm, input) = case_of_size(seed, STATES, 12);
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut tables = hmm.tables().clone();
    for (_, row) in &mut tables.transition {
        row.retain(|(to, _)| rng.random_bool(if to.index() % 50 == 0 { 0.7 } else { 0.03 }));
    }
    let mut factors = |shift: f64| {
        let row = row(rng, STATES, 0.9, State::new).into_iter().filter(|entry| entry.1 > MIN_FLOAT);
        row.map(|(state, factor)| (state, factor + shift)).collect()
    };
    tables.backoff =
        Some(GivenBackoff { from: factors(-2.0 * (seed % 2) as f64), to: factors(0.0) });
    (Hmm::new(tables, &Indices).unwrap(), input)
}

#[test]
fn backing_off_answers_as_the_full_table_does() {
    let mut answered = 0;
    for (hmm, input) in (0..16).map(backoff_case) {
        assert!(hmm.weights.backoff.is_some());
        let rows = hmm.states().map(|from| (from, hmm.weights.successors(from).collect()));
        let tables = Tables { transition: rows.collect(), backoff: None, ..hmm.tables().clone() };
        let full = Hmm::new(tables, &Indices).unwrap();
        let exact = SearchOptions::new();
        for options in [exact, exact.top_k(3), exact.beam(1.0), exact.floor(Floor::Absorb)] {
            let [ours, theirs] = [&hmm, &full].map(|hmm| {
                let paths = hmm.decoder().with_options(options).n_best(&input);
                (
                    hmm.decoder().with_options(options).decode(&input).ok(),
                    paths.ok().map(|paths| Vec::from_iter(paths.take(4))),
                )
            });
            assert_eq!(ours, theirs, "{options:?}");
        }
        let Ok(theirs) = full.decoder().posteriors(&input) else { continue };
        let ours = hmm.decoder().posteriors(&input).unwrap();
        for likelihood in [ours.likelihood(), hmm.decoder().likelihood(&input).unwrap()] {
            assert!((likelihood.finite - theirs.likelihood().finite).abs() < 1e-9);
        }
        for (at, state) in
            (0..input.len()).flat_map(|at| hmm.states().map(move |state| (at, state)))
        {
            assert!((ours.state(at, state) - theirs.state(at, state)).abs() < 1e-9);
        }
        answered += 1;
    }
    assert!(answered > 8, "only {answered} cases have a path");
}
