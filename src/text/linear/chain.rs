//! The moves between neighbouring classes, and their probabilities in a training sequence.

use std::ops::Range;

use super::features::Class;

/// What the weight of a move depends on. Rare classes may share one.
pub(in crate::text) type Link = usize;

/// Which classes may follow which.
#[derive(Clone, Debug)]
pub(in crate::text) struct Chain {
    link_of_class: Vec<Link>,
    /// The link that stands for both ends of a sequence. It is the last.
    edge: Link,
    /// The exponential of each move's weight, or 0 if the move is illegal.
    pub(super) factors: Vec<f32>,
    pub(super) has_weights: bool,
}

impl Chain {
    /// `is_legal` takes two links, of which `links` itself stands for an end of the sequence.
    pub fn new(
        link_of_class: Vec<Link>,
        links: usize,
        is_legal: impl Fn(Link, Link) -> bool,
    ) -> Self {
        let moves = (0..=links).flat_map(|from| (0..=links).map(move |to| (from, to)));
        let factors = moves.map(|(from, to)| f32::from(is_legal(from, to))).collect();
        Self { link_of_class, edge: links, factors, has_weights: true }
    }

    /// Starts each legal move from this weight instead of 0.
    pub fn starting_from(mut self, weight: impl Fn(Link, Link) -> f32) -> Self {
        let width = self.width();
        for (index, factor) in self.factors.iter_mut().enumerate() {
            *factor *= weight(index / width, index % width).exp();
        }
        self
    }

    /// Keeps every legal move as good as any other.
    pub fn without_weights(self) -> Self {
        Self { has_weights: false, ..self }
    }

    /// For positions that are each a sequence of their own.
    pub fn unlinked(classes: usize) -> Self {
        Self::new(vec![0; classes], 1, |_, _| true).without_weights()
    }

    pub(super) fn classes(&self) -> usize {
        self.link_of_class.len()
    }

    pub fn width(&self) -> usize {
        self.edge + 1
    }

    pub fn link(&self, class: Option<Class>) -> Link {
        class.map_or(self.edge, |class| self.link_of_class[usize::from(class)])
    }

    /// Where a move is in `factors`.
    pub(super) fn index(&self, from: Link, to: Link) -> usize {
        from * self.width() + to
    }
}

/// One class at one position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub class: Class,
    pub link: Link,
    pub is_gold: bool,
    potential: f64,
    forward: f64,
    backward: f64,
}

impl Cell {
    pub fn new(class: Class, link: Link, is_gold: bool, potential: f32) -> Self {
        Self { class, link, is_gold, potential: potential.into(), forward: 1.0, backward: 1.0 }
    }

    /// The gradient of the loss with respect to this cell's score.
    pub fn error(&self) -> f32 {
        (self.forward * self.backward) as f32 - f32::from(self.is_gold)
    }
}

/// The forward-backward algorithm over a few cells at each position.
///
/// It works on weights that change with every sequence, which an `Hmm`'s cannot.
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

    /// Finds each cell's probability, and calls `each_move` with the index and the error of every
    /// move. The gold path must be legal.
    pub fn solve(&mut self, chain: &Chain, mut each_move: impl FnMut(usize, f32)) {
        for pair in self.columns.windows(2) {
            let (before, here) = self.cells[pair[0].start..pair[1].end].split_at_mut(pair[0].len());
            let mut total = 0.0;
            for to in here.iter_mut() {
                let factor = |from: &Cell| chain.factors[chain.index(from.link, to.link)];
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
                    let index = chain.index(from.link, to.link);
                    let onward = f64::from(chain.factors[index]) * to.potential * to.backward;
                    from.backward += onward;
                    let gold = f32::from(from.is_gold && to.is_gold);
                    each_move(index, (from.forward * onward) as f32 - gold);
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
            let links = [2, path & 1, path >> 1 & 1, path >> 2, 2];
            let moves = links.windows(2).map(|pair| chain.factors[chain.index(pair[0], pair[1])]);
            moves.chain((0..3).map(|at| potentials[at][links[at + 1]])).product::<f32>()
        };
        let mut marginals = Marginals::default();
        marginals.push([Cell::new(0, 2, false, 1.0)]);
        for column in potentials {
            marginals.push([0, 1].map(|link| Cell::new(0, link, false, column[link])));
        }
        marginals.push([Cell::new(0, 2, false, 1.0)]);
        let mut moves = 0.0;
        marginals.solve(&chain, |_, probability| moves += probability);
        assert!((moves - 4.0).abs() < 1e-5);
        let total: f32 = (0..8).map(weight).sum();
        for at in 0..3 {
            let through: f32 = (0..8).filter(|path| path >> at & 1 == 1).map(weight).sum();
            assert!((marginals.column(at + 1)[1].error() - through / total).abs() < 1e-5);
        }
    }
}
