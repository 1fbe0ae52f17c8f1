//! What each state of a B/M/E/S model says about words.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use crate::dense::{Hmm, State, tables::index::StateSet};
use crate::error::{Result, error};
use crate::score::{IMPOSSIBLE, MIN_FLOAT};

/// A character's place in its word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bmes {
    Begin,
    Middle,
    End,
    Single,
}

impl Bmes {
    pub const ALL: [Bmes; 4] = [Bmes::Begin, Bmes::Middle, Bmes::End, Bmes::Single];
    pub const NAMES: [&str; 4] = ["B", "M", "E", "S"];

    pub fn new(opens: bool, closes: bool) -> Bmes {
        match (opens, closes) {
            (true, false) => Bmes::Begin,
            (false, false) => Bmes::Middle,
            (false, true) => Bmes::End,
            (true, true) => Bmes::Single,
        }
    }

    pub fn opens(self) -> bool {
        matches!(self, Bmes::Begin | Bmes::Single)
    }

    pub fn closes(self) -> bool {
        matches!(self, Bmes::End | Bmes::Single)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Role {
    pub opens: bool,
    pub closes: bool,
    pub tag: Option<Box<str>>,
}

#[derive(Clone, Debug)]
pub(crate) struct StateRoles {
    by_state: Vec<Role>,
    /// By state: whether it opens a word in bit 0, and whether it closes one in bit 1.
    edges: Vec<u8>,
    pub has_tags: bool,
    /// Whether, above the floor, a whole word with a tag has just one row of states: B, some Ms and
    /// E, or S alone.
    pub has_one_path_for_each_word: bool,
    /// The states of each [`Bmes`], whatever their tag.
    by_place: [StateSet; 4],
    /// For each tag that has a state for every place, those states.
    pub by_tag: Vec<[State; 4]>,
    pub opening: StateSet,
    pub closing: StateSet,
    /// The model's end weights, but impossible for a state that leaves a word open.
    pub whole_word_end: Vec<f64>,
    /// The model's end weights as they are.
    pub model_end: Vec<f64>,
    /// End weights that let any state end a path.
    pub any_end: Vec<f64>,
}

impl StateRoles {
    pub fn new(hmm: &Hmm, names: impl Iterator<Item = impl Display>) -> Result<Self> {
        let by_state = names.map(|name| parse(&name.to_string())).collect::<Result<Vec<_>>>()?;
        let end = |(state, role): (State, &Role)| {
            if role.closes { hmm.end(state).log_prob() } else { IMPOSSIBLE }
        };
        let mut by_tag = BTreeMap::<&str, [Option<State>; 4]>::new();
        for (state, role) in hmm.states().zip(&by_state) {
            if let Some(tag) = &role.tag {
                by_tag.entry(tag).or_default()[Bmes::new(role.opens, role.closes) as usize] =
                    Some(state);
            }
        }
        let is_orderly = |(from, to, _): (usize, usize, f64)| {
            let (from, to) = (&by_state[from], &by_state[to]);
            from.closes == to.opens && (to.opens || from.tag == to.tag)
        };
        let distinct: BTreeSet<_> =
            by_state.iter().map(|role| (role.opens, role.closes, &role.tag)).collect();
        let starts_word =
            |(state, role): (State, &Role)| role.opens || hmm.start(state).log_prob() <= MIN_FLOAT;
        Ok(Self {
            has_one_path_for_each_word: distinct.len() == by_state.len()
                && hmm.weights.moves_above_floor().all(is_orderly)
                && hmm.states().zip(&by_state).all(starts_word),
            by_tag: by_tag
                .into_values()
                .filter_map(|[b, m, e, s]| Some([b?, m?, e?, s?]))
                .collect(),
            edges: by_state
                .iter()
                .map(|role| u8::from(role.opens) | u8::from(role.closes) << 1)
                .collect(),
            has_tags: by_state.iter().any(|role| role.tag.is_some()),
            by_place: Bmes::ALL
                .map(|place| select(&by_state, |role| Bmes::new(role.opens, role.closes) == place)),
            opening: select(&by_state, |role| role.opens),
            closing: select(&by_state, |role| role.closes),
            whole_word_end: hmm.states().zip(&by_state).map(end).collect(),
            model_end: hmm.states().map(|state| hmm.end(state).log_prob()).collect(),
            any_end: vec![0.0; by_state.len()],
            by_state,
        })
    }

    #[inline]
    pub fn of(&self, state: State) -> &Role {
        &self.by_state[state.index()]
    }

    /// Whether a word ends between two neighbouring states.
    #[inline]
    pub fn divides(&self, before: State, after: State) -> bool {
        self.of(before).closes | self.of(after).opens
    }

    /// The word boundaries that up to 63 states make, as bits: bit `n` is set if state `n` opens a
    /// word, or the state before it closes one. Each state's two `edges` bits land on the
    /// boundaries at its two sides.
    #[inline]
    pub fn boundaries(&self, states: &[State]) -> u64 {
        states
            .iter()
            .rev()
            .fold(0, |later, state| later << 1 | u64::from(self.edges[state.index()]))
    }

    pub fn in_place(&self, place: Bmes) -> &StateSet {
        &self.by_place[place as usize]
    }

    /// The states of `tag`, if the model has it.
    pub fn with_tag(&self, tag: &str) -> Option<StateSet> {
        let states = select(&self.by_state, |role| role.tag.as_deref() == Some(tag));
        states.last().map(|_| states)
    }
}

fn select(roles: &[Role], wanted: impl Fn(&Role) -> bool) -> StateSet {
    (0..)
        .map(State::new)
        .zip(roles)
        .filter(|(_, role)| wanted(role))
        .map(|(state, _)| state)
        .collect()
}

fn parse(name: &str) -> Result<Role> {
    let (letter, tag) =
        name.split_once(['-', '_']).map_or((name, None), |(letter, tag)| (letter, Some(tag)));
    let Some(at) = Bmes::NAMES.iter().position(|known| known.eq_ignore_ascii_case(letter)) else {
        return Err(error!(
            WrongKind,
            "the wrong kind of model: a segmenter needs states named B, M, E and S, or like B-noun, but this has {name:?}"
        ));
    };
    Ok(Role {
        opens: Bmes::ALL[at].opens(),
        closes: Bmes::ALL[at].closes(),
        tag: tag.map(Into::into),
    })
}
