//! The meaning of each state of a B/M/E/S model: its position in a word, and its tag.

use std::collections::{BTreeMap, BTreeSet};

use crate::MIN_FLOAT;
use crate::dense::{Hmm, State};
use crate::error::{Result, error};
use crate::text::internals::{IMPOSSIBLE, StateSet};
use crate::text::scan::Bmes;

/// A state's name, taken apart: `B-nr` is the label B and the tag `nr`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Role {
    pub label: Bmes,
    pub tag: Option<Box<str>>,
}

#[derive(Clone, Debug)]
pub(super) struct Roles {
    by_state: Vec<Role>,
    /// By state: whether it opens a word in bit 0, and whether it closes one in bit 1.
    edges: Vec<u8>,
    pub has_tags: bool,
    /// Whether, above the floor, a whole word with a tag has just one sequence of states: B, some Ms
    /// and E, or S alone.
    pub has_one_path_for_each_word: bool,
    /// The states of each label, whatever their tag.
    by_label: [StateSet; 4],
    /// For each tag that has a state for every label, those states.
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

impl Roles {
    pub fn new(hmm: &Hmm, names: &[impl AsRef<str>]) -> Result<Self> {
        let roles = names.iter().map(|name| parse(name.as_ref())).collect::<Result<Vec<_>>>()?;
        let states = || hmm.states().zip(&roles);
        let mut by_tag = BTreeMap::<&str, [Option<State>; 4]>::new();
        for (state, role) in states() {
            if let Some(tag) = &role.tag {
                by_tag.entry(tag).or_default()[role.label as usize] = Some(state);
            }
        }
        let is_legal = |(from, to, _): (usize, usize, f64)| {
            let [from, to] = [&roles[from], &roles[to]];
            Bmes::is_legal(Some(from.label), Some(to.label))
                && (to.label.opens() || from.tag == to.tag)
        };
        let is_legal_start = |(state, role): (State, &Role)| {
            role.label.opens() || hmm.start(state).log_prob() <= MIN_FLOAT
        };
        let whole_word_end = |(state, role): (State, &Role)| {
            if role.label.closes() { hmm.end(state).log_prob() } else { IMPOSSIBLE }
        };
        let edges = |role: &Role| u8::from(role.label.opens()) | u8::from(role.label.closes()) << 1;
        Ok(Self {
            has_one_path_for_each_word: BTreeSet::from_iter(&roles).len() == roles.len()
                && hmm.weights.transitions_above_floor().all(is_legal)
                && states().all(is_legal_start),
            by_tag: by_tag
                .into_values()
                .filter_map(|[b, m, e, s]| Some([b?, m?, e?, s?]))
                .collect(),
            edges: roles.iter().map(edges).collect(),
            has_tags: roles.iter().any(|role| role.tag.is_some()),
            by_label: Bmes::ALL.map(|label| select(&roles, |role| role.label == label)),
            opening: select(&roles, |role| role.label.opens()),
            closing: select(&roles, |role| role.label.closes()),
            whole_word_end: states().map(whole_word_end).collect(),
            model_end: hmm.states().map(|state| hmm.end(state).log_prob()).collect(),
            any_end: vec![0.0; roles.len()],
            by_state: roles,
        })
    }

    #[inline]
    pub fn label(&self, state: State) -> Bmes {
        self.by_state[state.index()].label
    }

    #[inline]
    pub fn tag(&self, state: State) -> Option<&str> {
        self.by_state[state.index()].tag.as_deref()
    }

    /// Whether a word ends between two neighbouring states.
    #[inline]
    pub fn divides(&self, before: State, after: State) -> bool {
        self.label(before).closes() | self.label(after).opens()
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

    pub fn with_label(&self, label: Bmes) -> &StateSet {
        &self.by_label[label as usize]
    }

    /// The states of `tag`, if the model has it.
    pub fn with_tag(&self, tag: &str) -> Option<StateSet> {
        let states = select(&self.by_state, |role| role.tag.as_deref() == Some(tag));
        states.last().map(|_| states)
    }
}

fn select(roles: &[Role], wanted: impl Fn(&Role) -> bool) -> StateSet {
    let states = (0..).map(State::new).zip(roles);
    states.filter(|(_, role)| wanted(role)).map(|(state, _)| state).collect()
}

fn parse(name: &str) -> Result<Role> {
    let (letter, tag) =
        name.split_once(['-', '_']).map_or((name, None), |(letter, tag)| (letter, Some(tag)));
    let Some(label) = Bmes::named(letter) else {
        return Err(error!(
            WrongKind,
            "the wrong kind of model: a segmenter needs states named B, M, E and S, or like B-noun, but this has {name:?}"
        ));
    };
    Ok(Role { label, tag: tag.map(Into::into) })
}
