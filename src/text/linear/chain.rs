//! The transitions of a linear-chain CRF, and the forward-backward algorithm that trains it.

use std::ops::Range;

use super::features::{Class, Parts};

/// A set of classes that share transition weights. Most classes are a group by themselves.
pub(in crate::text) type Group = usize;

/// The legal transitions between classes, with their current weights.
#[derive(Clone, Debug)]
pub(in crate::text) struct Chain {
    group_of_class: Vec<Group>,
    /// The group that stands for both ends of a sequence. It is the last.
    edge: Group,
    /// The exponential of each transition's weight, or 0 if the transition is illegal.
    pub(super) factors: Vec<f32>,
    pub(super) has_weights: bool,
    pub(super) parts: Option<Parts>,
}

impl Chain {
    /// `is_legal` takes two groups, of which `groups` itself stands for an end of the sequence.
    pub fn new(
        group_of_class: Vec<Group>,
        groups: usize,
        is_legal: impl Fn(Group, Group) -> bool,
    ) -> Self {
        let transitions = (0..=groups).flat_map(|from| (0..=groups).map(move |to| (from, to)));
        let factors = transitions.map(|(from, to)| f32::from(is_legal(from, to))).collect();
        Self { group_of_class, edge: groups, factors, has_weights: true, parts: None }
    }

    /// Starts each legal transition from this weight instead of 0.
    pub fn starting_from(mut self, weight: impl Fn(Group, Group) -> f32) -> Self {
        let width = self.width();
        for (index, factor) in self.factors.iter_mut().enumerate() {
            *factor *= weight(index / width, index % width).exp();
        }
        self
    }

    /// Fixes the weight of every legal transition at 0.
    pub fn without_weights(self) -> Self {
        Self { has_weights: false, ..self }
    }

    /// Has features score these parts of the classes, if any, instead of whole classes.
    pub fn with_parts(self, parts: Option<Parts>) -> Self {
        Self { parts, ..self }
    }

    /// A chain for plain classification, in which each position is a sequence of its own.
    pub fn independent(classes: usize) -> Self {
        Self::new(vec![0; classes], 1, |_, _| true).without_weights()
    }

    pub(super) fn classes(&self) -> usize {
        self.group_of_class.len()
    }

    pub fn width(&self) -> usize {
        self.edge + 1
    }

    pub fn group(&self, class: Option<Class>) -> Group {
        class.map_or(self.edge, |class| self.group_of_class[usize::from(class)])
    }

    /// Where a transition is in `factors`.
    pub(super) fn index(&self, from: Group, to: Group) -> usize {
        from * self.width() + to
    }
}

/// One class at one position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub class: Class,
    pub group: Group,
    pub is_gold: bool,
    potential: f64,
    forward: f64,
    backward: f64,
}

impl Cell {
    pub fn new(class: Class, group: Group, is_gold: bool, potential: f32) -> Self {
        Self { class, group, is_gold, potential: potential.into(), forward: 1.0, backward: 1.0 }
    }

    /// The gradient of the loss with respect to this cell's score.
    pub fn gradient(&self) -> f32 {
        (self.forward * self.backward) as f32 - f32::from(self.is_gold)
    }
}

/// The forward-backward algorithm over a few cells at each position.
///
/// It cannot use an `Hmm`, whose weights are immutable, since the weights change after every
/// sequence.
#[derive(Debug, Default)]
pub(super) struct Marginals {
    cells: Vec<Cell>,
    columns: Vec<Range<usize>>,
}

impl Marginals {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.columns.clear();
    }

    pub fn push(&mut self, column: impl IntoIterator<Item = Cell>) {
        let start = self.cells.len();
        self.cells.extend(column);
        self.columns.push(start..self.cells.len());
    }

    pub fn column(&self, position: usize) -> &[Cell] {
        &self.cells[self.columns[position].clone()]
    }

    /// Computes each cell's marginal probability, and calls `each_transition` with the index and
    /// the gradient of every transition. The gold path must be legal.
    pub fn forward_backward(&mut self, chain: &Chain, mut each_transition: impl FnMut(usize, f32)) {
        for pair in self.columns.windows(2) {
            let (before, here) = self.cells[pair[0].start..pair[1].end].split_at_mut(pair[0].len());
            let mut total = 0.0;
            for to in here.iter_mut() {
                let factor = |from: &Cell| chain.factors[chain.index(from.group, to.group)];
                let arriving: f64 = before.iter().map(|c| c.forward * f64::from(factor(c))).sum();
                to.forward = arriving * to.potential;
                total += to.forward;
            }
            let scale = 1.0 / total.max(f64::MIN_POSITIVE);
            for cell in here {
                cell.forward *= scale;
                cell.potential *= scale;
            }
        }
        for pair in self.columns.windows(2).rev() {
            let (before, here) = self.cells[pair[0].start..pair[1].end].split_at_mut(pair[0].len());
            for from in before {
                from.backward = 0.0;
                for to in here.iter() {
                    let index = chain.index(from.group, to.group);
                    let onward = f64::from(chain.factors[index]) * to.potential * to.backward;
                    from.backward += onward;
                    let gold = f32::from(from.is_gold && to.is_gold);
                    each_transition(index, (from.forward * onward) as f32 - gold);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marginals_agree_with_enumeration() {
        let mut chain = Chain::new(vec![0, 1], 2, |_, _| true);
        chain.factors = vec![0.5, 2.0, 1.5, 0.0, 3.0, 0.25, 1.0, 0.75, 1.0];
        let potentials = [[1.0, 0.3], [0.2, 1.0], [0.9, 0.4]];
        let weight = |path: usize| {
            let groups = [2, path & 1, path >> 1 & 1, path >> 2, 2];
            let transitions =
                groups.windows(2).map(|pair| chain.factors[chain.index(pair[0], pair[1])]);
            transitions.chain((0..3).map(|at| potentials[at][groups[at + 1]])).product::<f32>()
        };
        let mut marginals = Marginals::default();
        marginals.push([Cell::new(0, 2, false, 1.0)]);
        for column in potentials {
            marginals.push([0, 1].map(|group| Cell::new(0, group, false, column[group])));
        }
        marginals.push([Cell::new(0, 2, false, 1.0)]);
        let mut transitions = 0.0;
        marginals.forward_backward(&chain, |_, probability| transitions += probability);
        assert!((transitions - 4.0).abs() < 1e-5);
        let total: f32 = (0..8).map(weight).sum();
        for at in 0..3 {
            let through: f32 = (0..8).filter(|path| path >> at & 1 == 1).map(weight).sum();
            assert!((marginals.column(at + 1)[1].gradient() - through / total).abs() < 1e-5);
        }
    }
}
