//! Small random models and inputs, with floors, dead ends, allowed sets, back-off and end weights.

use std::ops::Range;

use hmmkit::{Decoder, Input, MIN_FLOAT, Model, Scale};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub const IMPOSSIBLE: f64 = f64::NEG_INFINITY;
pub const SYMBOLS: usize = 3;

/// A model that backs off has this many states, most of them out of reach, or it would be written out.
const BACKOFF_STATES: usize = 257;

/// Plain tables, where `None` is an entry that is not listed.
#[derive(Clone, Debug)]
pub struct Case {
    pub seed: u64,
    pub states: usize,
    pub start: Row,
    /// Written out in full.
    pub transition: Vec<Row>,
    /// The same transitions, as the model is given them.
    pub backoff: Option<Backoff>,
    pub emission: Vec<Row>,
    pub allowed: Vec<Option<Vec<usize>>>,
    pub end: Option<Row>,
    pub steps: Vec<Step>,
    pub top_k: Option<usize>,
    pub beam: Option<f64>,
}

pub type Row = Vec<Option<f64>>;

#[derive(Clone, Debug)]
pub struct Backoff {
    listed: Vec<Row>,
    from: Row,
    to: Row,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// [`SYMBOLS`] itself is one that no model knows.
    pub symbol: usize,
    /// The caller's scores, in place of the symbol.
    pub scores: Option<Row>,
    pub constraint: Option<Vec<usize>>,
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    /// Multiples of a quarter add up exactly, so ties are real ties.
    fn row(&mut self, len: usize, density: f64) -> Row {
        let mut entry = || match self.0.random_range(0..25) {
            _ if !self.0.random_bool(density) => None,
            0 => Some(IMPOSSIBLE),
            1 => Some(MIN_FLOAT),
            2 => Some(-1e200),
            _ => Some(0.25 * f64::from(self.0.random_range(-10..3))),
        };
        (0..len).map(|_| entry()).collect()
    }

    fn maybe<T>(&mut self, chance: f64, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.0.random_bool(chance).then(|| make(self))
    }

    fn subset(&mut self, len: usize) -> Vec<usize> {
        (0..len).filter(|_| self.0.random_bool(0.6)).collect()
    }
}

impl Case {
    pub fn all(seeds: Range<u64>) -> impl Iterator<Item = Case> {
        seeds.map(Case::new).map(|case| if case.seed % 5 == 4 { case.backing_off() } else { case })
    }

    fn new(seed: u64) -> Case {
        let dice = &mut Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
        let (states, len) = (dice.0.random_range(1..=6), dice.0.random_range(0..=5));
        let (density, extras) =
            (dice.0.random_range(0.4..1.0), if seed.is_multiple_of(2) { 0.0 } else { 0.25 });
        let mut start = dice.row(states, density);
        start[dice.0.random_range(0..states)] = Some(-0.5);
        let step = |dice: &mut Dice| Step {
            symbol: dice.0.random_range(0..3 * SYMBOLS + 1) / 3,
            scores: dice.maybe(extras, |dice| dice.row(states, 0.8)),
            constraint: dice.maybe(extras, |dice| dice.subset(states)),
        };
        Case {
            seed,
            states,
            start,
            transition: (0..states).map(|_| dice.row(states, density)).collect(),
            backoff: None,
            emission: (0..states).map(|_| dice.row(SYMBOLS, 0.85)).collect(),
            allowed: (0..SYMBOLS).map(|_| dice.maybe(0.3, |dice| dice.subset(states))).collect(),
            end: dice.maybe(0.4, |dice| dice.row(states, 0.7)),
            steps: (0..len).map(|_| step(dice)).collect(),
            top_k: dice.maybe(0.25, |dice| dice.0.random_range(1..4)),
            beam: dice.maybe(0.15, |dice| 0.25 * f64::from(dice.0.random_range(0..6))),
        }
    }

    fn backing_off(mut self) -> Case {
        let dice = &mut Dice(Xoshiro256PlusPlus::seed_from_u64(!self.seed));
        let mut factors = || -> Row {
            let row = dice.row(self.states, 0.8).into_iter();
            row.map(|factor| factor.filter(|&factor| factor > MIN_FLOAT)).collect()
        };
        let backoff = Backoff { listed: self.transition.clone(), from: factors(), to: factors() };
        for (row, from) in self.transition.iter_mut().zip(&backoff.from) {
            for (weight, to) in row.iter_mut().zip(&backoff.to) {
                *weight = weight.or(from.zip(*to).map(|(from, to)| from + to));
            }
        }
        let scores = self.steps.iter_mut().filter_map(|step| step.scores.as_mut());
        scores.for_each(|row| row.resize(BACKOFF_STATES, None));
        Case { backoff: Some(backoff), ..self }
    }

    pub fn unpruned(self) -> Case {
        Case { top_k: None, beam: None, ..self }
    }

    pub fn model(&self) -> Model<usize, usize> {
        let builder = Model::builder().scale(Scale::Log).start(listed(&self.start));
        let (mut builder, transition) = match &self.backoff {
            None => (builder.states(0..self.states), &self.transition),
            Some(Backoff { listed: pairs, from, to }) => {
                (builder.states(0..BACKOFF_STATES).backoff(listed(from), listed(to)), pairs)
            }
        };
        for (state, row) in transition.iter().enumerate() {
            builder = builder
                .transition(state, listed(row))
                .emission(state, listed(&self.emission[state]));
        }
        for (symbol, states) in self.allowed.iter().enumerate() {
            builder = states
                .iter()
                .fold(builder, |builder, states| builder.allowed(symbol, states.clone()));
        }
        self.end.iter().fold(builder, |builder, end| builder.end(listed(end))).build().unwrap()
    }

    pub fn decoder<'m>(&self, model: &'m Model<usize, usize>) -> Decoder<'m, usize, usize> {
        let decoder = self.top_k.into_iter().fold(model.decoder(), Decoder::top_k);
        self.beam.into_iter().fold(decoder, Decoder::beam)
    }

    pub fn input(&self) -> Input<usize, usize> {
        input_of(&self.steps)
    }
}

pub fn input_of(steps: &[Step]) -> Input<usize, usize> {
    let mut input = Input::new();
    for (position, step) in steps.iter().enumerate() {
        match &step.scores {
            None => input.push(step.symbol),
            Some(row) if position % 2 == 0 => input.push_candidates(listed(row).rev()),
            Some(row) => input
                .push_row(&row.iter().map(|score| score.unwrap_or(IMPOSSIBLE)).collect::<Vec<_>>()),
        };
        if let Some(states) = &step.constraint {
            input.constrain(position, states);
        }
    }
    input
}

fn listed(row: &Row) -> impl DoubleEndedIterator<Item = (usize, f64)> {
    row.iter().enumerate().filter_map(|(at, weight)| Some((at, (*weight)?)))
}
