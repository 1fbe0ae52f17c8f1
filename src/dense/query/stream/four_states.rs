//! A stream's paths for up to four states and no allowed sets, unpruned, with the floor counted.
//! A step has no branch on the scores, and an undecided position takes two bytes.

use std::array;
use std::collections::VecDeque;

use super::survivors::Survivors;
use crate::dense::exact::frontier::AllowedSet;
use crate::dense::input::bound::BoundInput;
use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::score::{IMPOSSIBLE, MIN_FLOAT, Score, smaller};
use crate::search::options::{Floor, SearchOptions};

/// A score for each state. The hits are floats, so that both parts fit the same vectors, and are
/// infinite for what is impossible.
#[derive(Clone, Copy, Debug)]
struct Scores {
    hits: [f64; 4],
    finite: [f64; 4],
}

impl Scores {
    #[inline(always)]
    fn of(weights: [f64; 4]) -> Self {
        let hits = weights.map(|weight| if weight > MIN_FLOAT { 0.0 } else { 1.0 });
        Self {
            hits: array::from_fn(
                |at| if weights[at] > IMPOSSIBLE { hits[at] } else { f64::INFINITY },
            ),
            finite: weights.map(|weight| if weight > MIN_FLOAT { weight } else { 0.0 }),
        }
    }

    fn get(&self, state: usize) -> Score {
        match self.hits[state] {
            f64::INFINITY => Score::IMPOSSIBLE,
            hits => Score { hits: hits as u64, finite: self.finite[state] },
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Column {
    /// Each state's best predecessor, in two bits.
    sources: u8,
    /// A bit for each state that lies on a surviving path.
    alive: u8,
}

impl Column {
    fn source(self, state: usize) -> usize {
        usize::from(self.sources >> (2 * state) & 3)
    }

    #[inline(always)]
    fn alive_sources(self) -> u8 {
        (0..4).fold(0, |sources, state| sources | (self.alive >> state & 1) << self.source(state))
    }
}

#[derive(Clone, Debug)]
pub(super) struct FourStates {
    /// The transition weights, by source state.
    transitions: [Scores; 4],
    /// Before the first position, the start weights.
    newest: Scores,
    has_begun: bool,
    columns: VecDeque<Column>,
}

impl FourStates {
    pub fn new(weights: &Weights, options: &SearchOptions) -> Option<Self> {
        let states = weights.state_count();
        let row = |weight: &dyn Fn(State) -> Score| {
            Scores::of(array::from_fn(|at| weight(State::new(at)).log_prob()))
        };
        let suits = states <= 4
            && weights.given.allowed.is_empty()
            && !options.prunes(states)
            && options.floor == Floor::Count;
        suits.then(|| Self {
            transitions: array::from_fn(|from| row(&|to| weights.transition(State::new(from), to))),
            newest: row(&|state| weights.start(state)),
            has_begun: false,
            columns: VecDeque::new(),
        })
    }

    /// The best offer to each state, and its source. Ties go to the later one.
    #[inline(always)]
    fn arrivals(&self) -> (Scores, u8) {
        let offers = |from: usize| Scores {
            hits: self.transitions[from].hits.map(|hits| self.newest.hits[from] + hits),
            finite: self.transitions[from].finite.map(|finite| self.newest.finite[from] + finite),
        };
        let offers = [offers(0), offers(1), offers(2), offers(3)];
        let hits: [f64; 4] = array::from_fn(|to| {
            offers.iter().map(|offer| offer.hits[to]).fold(f64::INFINITY, smaller)
        });
        let (mut finite, mut sources) = ([IMPOSSIBLE; 4], [0.0; 4]);
        for (from, offer) in [0.0, 1.0, 2.0, 3.0].into_iter().zip(&offers) {
            for to in 0..4 {
                let contender =
                    if offer.hits[to] == hits[to] { offer.finite[to] } else { IMPOSSIBLE };
                let claim = if contender >= finite[to] { from } else { 0.0 };
                sources[to] = if claim > sources[to] { claim } else { sources[to] };
                finite[to] = if contender > finite[to] { contender } else { finite[to] };
            }
        }
        (
            Scores { hits, finite },
            (sources[0] + 4.0 * sources[1] + 16.0 * sources[2] + 64.0 * sources[3]) as u8,
        )
    }

    /// Sets which states of the newest column survive, and so which of the older ones' do.
    #[inline(always)]
    fn keep_alive(&mut self, mut alive: u8) {
        for column in self.columns.iter_mut().rev() {
            if std::mem::replace(&mut column.alive, alive) == alive {
                break;
            }
            alive = column.alive_sources();
        }
    }

    /// The states on the path to one of the newest column, newest first.
    fn ancestry(&self, mut state: usize) -> impl Iterator<Item = State> {
        self.columns.iter().rev().map(move |column| {
            let source = column.source(state);
            State::new(std::mem::replace(&mut state, source))
        })
    }
}

#[inline(always)]
fn emissions(input: &BoundInput, position: usize) -> Scores {
    let mut row = [MIN_FLOAT; 4];
    if input.extras.is_none() {
        let listed = input.weights.emitters_of(input.symbols[position]);
        // Always loops four times, repeating the last entry, since a branch on their number would
        // be mispredicted.
        for at in (0..4).filter(|_| !listed.is_empty()) {
            let (state, weight) = listed[at.min(listed.len() - 1)];
            row[state.index() % 4] = weight;
        }
    } else {
        let meets = |state| input.constraint(position).is_none_or(|set| set.contains(state));
        row = [0, 1, 2, 3]
            .map(State::new)
            .map(|state| if meets(state) { input.emission(position, state) } else { IMPOSSIBLE });
    }
    Scores::of(row)
}

impl Survivors for FourStates {
    #[inline(always)]
    fn advance(
        &mut self,
        input: &BoundInput,
        position: usize,
        _: &SearchOptions,
    ) -> Option<AllowedSet> {
        let (arrivals, sources) = if self.has_begun { self.arrivals() } else { (self.newest, 0) };
        let emissions = emissions(input, position);
        let hits: [f64; 4] = array::from_fn(|at| arrivals.hits[at] + emissions.hits[at]);
        let alive =
            (0..4).fold(0, |alive, state| alive | u8::from(hits[state] < f64::INFINITY) << state);
        (alive != 0).then(|| {
            self.newest = Scores {
                hits,
                finite: array::from_fn(|at| arrivals.finite[at] + emissions.finite[at]),
            };
            self.has_begun = true;
            self.keep_alive(Column { sources, alive }.alive_sources());
            self.columns.push_back(Column { sources, alive });
            AllowedSet::Obeyed
        })
    }

    #[inline(always)]
    fn settle(&mut self, settled: &mut Vec<State>) {
        while let Some(oldest) =
            self.columns.front().filter(|column| column.alive.is_power_of_two())
        {
            settled.push(State::unpack(oldest.alive.trailing_zeros() as u16));
            self.columns.pop_front();
        }
    }

    fn force_oldest(&mut self, weights: &Weights, _: &SearchOptions) {
        let live = (0..weights.state_count()).filter(|&state| self.newest.get(state).is_possible());
        let best = live.clone().max_by_key(|&state| {
            (weights.has_successor(State::new(state)), self.newest.get(state))
        });
        let chosen = best.and_then(|best| self.ancestry(best).last());
        let kept = live.filter(|&state| self.ancestry(state).last() == chosen);
        let alive = kept.fold(0, |alive, state| alive | 1 << state);
        (0..4)
            .filter(|state| alive >> state & 1 == 0)
            .for_each(|state| self.newest.hits[state] = f64::INFINITY);
        self.keep_alive(alive);
    }

    fn finish(
        &self,
        weights: &Weights,
        _: &SearchOptions,
        states: &mut Vec<State>,
    ) -> Option<Score> {
        let endings = weights
            .states()
            .map(|state| (self.newest.get(state.index()) + weights.end(state), state));
        let (score, last) = endings.max().filter(|ending| ending.0.is_possible())?;
        states.extend(self.ancestry(last.index()));
        Some(score)
    }

    fn len(&self) -> usize {
        self.columns.len()
    }

    fn bytes(&self) -> u64 {
        (self.columns.len() * size_of::<Column>()) as u64
    }

    fn has_pruned(&self) -> bool {
        false
    }
}
