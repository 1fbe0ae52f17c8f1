//! State and transition posteriors, and decoding by them.

use fearless_simd::Simd;

use crate::dense::exact::trellis::Trellis;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::Sequence;
use crate::dense::path::Path;
use crate::dense::query::decoder::Decoder;
use crate::dense::query::hmm::Hmm;
use crate::dense::scaled::column::Visitor;
use crate::dense::tables::index::State;
use crate::error::Result;
use crate::score::Score;

/// What the whole input says of each state: the integer form of [`Posteriors`](crate::Posteriors).
#[derive(Clone, Debug)]
pub struct Posteriors<'m> {
    hmm: &'m Hmm,
    len: usize,
    likelihood: Score,
    tables: Tables<'m>,
}

#[derive(Clone, Debug)]
enum Tables<'m> {
    Scaled(ScaledTables),
    Logs(Trellis<'m>),
}

/// A padded column for each position.
#[derive(Clone, Debug)]
struct ScaledTables {
    alpha: Vec<f64>,
    gamma: Vec<f64>,
    onward: Vec<f64>,
}

impl Visitor for ScaledTables {
    #[inline(always)]
    fn states(&mut self, position: usize, alpha: &[f64], beta: &[f64]) {
        let gamma = &mut self.gamma[position * beta.len()..][..beta.len()];
        for ((gamma, alpha), beta) in gamma.iter_mut().zip(alpha).zip(beta) {
            *gamma = (alpha * beta).min(1.0);
        }
    }

    #[inline(always)]
    fn moves<S: Simd>(&mut self, _: S, position: usize, _: &[f64], onward: &[f64]) {
        self.onward[position * onward.len()..][..onward.len()].copy_from_slice(onward);
    }
}

impl<'m> Decoder<'m> {
    /// The posteriors of states and transitions, by forward-backward.
    #[doc(alias = "gamma", alias = "xi")]
    pub fn posteriors(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Posteriors<'m>> {
        self.posteriors_of(&self.bind(input.view())?)
    }

    pub(crate) fn posteriors_of(&mut self, input: &BoundInput) -> Result<Posteriors<'m>> {
        let (hmm, len) = (self.hmm, input.len());
        let suits = hmm.suits_scaled(&self.options, len, 3);
        if let Some(likelihood) =
            suits.then(|| self.forward.fill_table(self.level, input)).flatten()
        {
            let zeros = || vec![0.0; self.forward.table.len()];
            let mut tables = ScaledTables { alpha: Vec::new(), gamma: zeros(), onward: zeros() };
            self.backward.run(self.level, input, &self.forward, &mut tables);
            tables.alpha = std::mem::take(&mut self.forward.table);
            return Ok(Posteriors { hmm, len, likelihood, tables: Tables::Scaled(tables) });
        }
        let trellis = self.fill_trellis(input).map_err(|failure| self.explain(input, failure))?;
        Ok(Posteriors {
            hmm,
            len,
            likelihood: trellis.forward_likelihood(),
            tables: Tables::Logs(trellis),
        })
    }

    /// The likeliest state at each position on its own. Together they may be an impossible path.
    pub fn decode_posterior(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Path<State>> {
        let input = self.bind(input.view())?;
        let posteriors = self.posteriors_of(&input)?;
        let likeliest = |position| {
            let best =
                posteriors.distribution(position).into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
            best.map(|(state, _)| state)
        };
        let states: Vec<State> = (0..input.len()).filter_map(likeliest).collect();
        let ignored_allowed = self.ignored_allowed(&input);
        let score = input.score_path(&states, &ignored_allowed).joint();
        Ok(Path { states, score, ignored_allowed, unknown_symbols: input.unknown_symbols() })
    }
}

impl Posteriors<'_> {
    /// How many positions there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the input was empty.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The probability of the input over all paths.
    pub fn likelihood(&self) -> Score {
        self.likelihood
    }

    /// The probability of `state` at `position`. Out of range, it is 0.
    pub fn state(&self, position: usize, state: State) -> f64 {
        match &self.tables {
            Tables::Scaled(tables) => {
                self.offset(position, state).map_or(0.0, |at| tables.gamma[at])
            }
            Tables::Logs(trellis) => {
                trellis.lattice.find(position, state).map_or(0.0, |node| trellis.gamma(node))
            }
        }
    }

    /// The states that have any probability at `position`, in state order.
    pub fn distribution(&self, position: usize) -> Vec<(State, f64)> {
        let is_likely = |entry: &(State, f64)| entry.1 > 0.0;
        match &self.tables {
            Tables::Scaled(_) => {
                let states = self.hmm.states();
                states.map(|state| (state, self.state(position, state))).filter(is_likely).collect()
            }
            Tables::Logs(trellis) => trellis
                .column(position)
                .map(|cell| (cell.state, cell.gamma))
                .filter(is_likely)
                .collect(),
        }
    }

    /// The probability of `from` at `position` and `to` at the next.
    pub fn transition(&self, position: usize, from: State, to: State) -> f64 {
        let next = position.saturating_add(1);
        let posterior = match &self.tables {
            Tables::Scaled(tables) => {
                self.offset(position, from).zip(self.offset(next, to)).map(|(i, j)| {
                    (tables.alpha[i] * self.hmm.scaled_move(from, to) * tables.onward[j]).min(1.0)
                })
            }
            Tables::Logs(trellis) => {
                let nodes =
                    trellis.lattice.find(position, from).zip(trellis.lattice.find(next, to));
                nodes.map(|(i, j)| trellis.xi(next, i, j, self.hmm.transition(from, to)))
            }
        };
        posterior.unwrap_or(0.0)
    }

    /// The probability that the path runs through `states`, the first of them at `position`.
    pub fn span(&self, position: usize, states: &[State]) -> f64 {
        let mut probability = states.first().map_or(1.0, |&first| self.state(position, first));
        for (step, pair) in states.windows(2).enumerate() {
            let position = position.saturating_add(step);
            let here = self.state(position, pair[0]);
            if here == 0.0 {
                return 0.0;
            }
            probability *= (self.transition(position, pair[0], pair[1]) / here).min(1.0);
        }
        probability
    }

    fn offset(&self, position: usize, state: State) -> Option<usize> {
        let is_inside = position < self.len && self.hmm.has(state);
        is_inside.then(|| position * self.hmm.scaled_width() + state.index())
    }
}
