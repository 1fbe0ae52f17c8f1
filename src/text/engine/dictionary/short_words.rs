//! Looking up the short words of many units at once.
//!
//! Most look-ups miss the cache, and whether they find a word is a coin toss. So loads have loops to
//! themselves, in which many misses overlap, and no loop branches on what was loaded. Each round lists
//! the prefixes that the next takes a character further.

use std::hint::select_unpredictable;

use super::base::SEPARATOR;
use super::trie::{Code, Node, Probe, Steps, WordClass};
use crate::text::scan::{Kind, Unit};

/// The most characters of a short word.
pub(super) const SHORT: usize = 4;
/// The most units that are looked up together.
pub(super) const BLOCK: usize = 64;

pub(super) struct ShortWords {
    /// By length less one, and then by unit. All are 0 for a unit at which a longer word may start.
    pub classes: [[WordClass; BLOCK]; SHORT],
    /// A bit for each such unit.
    pub may_be_longer: u64,
    codes: [Code; BLOCK + SHORT],
    probes: [Probe; BLOCK],
    /// The units whose prefix goes on.
    open: [u8; BLOCK],
}

impl ShortWords {
    pub fn new() -> Self {
        Self {
            classes: [[0; BLOCK]; SHORT],
            may_be_longer: 0,
            codes: [Code::default(); BLOCK + SHORT],
            probes: [Probe::default(); BLOCK],
            open: [0; BLOCK],
        }
    }

    /// Finds the words that start at the first `len` of `units`, whose last is in no word.
    #[inline(never)]
    pub fn find<const WIDTH: usize>(&mut self, steps: Steps<WIDTH>, units: &[Unit], len: usize) {
        let len = len.min(BLOCK);
        self.find_characters(steps, units, len);
        let open = self.find_pairs(steps, len);
        self.classes[2][..len].fill(0);
        self.classes[3][..len].fill(0);
        let open = self.find_longer::<WIDTH, 2>(steps, open);
        let open = self.find_longer::<WIDTH, 3>(steps, open);
        self.may_be_longer = 0;
        for &unit in &self.open[..open] {
            let unit = usize::from(unit) % BLOCK;
            let node = Node(self.classes[3][unit]);
            self.classes[3][unit] = steps.inner_class(node);
            if steps.child(node, self.codes[unit + SHORT]) != Node::default() {
                self.classes.iter_mut().for_each(|classes| classes[unit] = 0);
                self.may_be_longer |= 1 << unit;
            }
        }
    }

    #[inline(never)]
    fn find_characters<const WIDTH: usize>(
        &mut self,
        steps: Steps<WIDTH>,
        units: &[Unit],
        len: usize,
    ) {
        let character = |unit: &Unit| {
            let (code, class) = steps.character(unit.first);
            let is_character = unit.kind == Kind::Character;
            (
                select_unpredictable(is_character, code, Code::default()),
                select_unpredictable(is_character, class, SEPARATOR),
            )
        };
        for ((code, class), unit) in
            self.codes.iter_mut().zip(&mut self.classes[0]).zip(&units[..len])
        {
            (*code, *class) = character(unit);
        }
        for (code, unit) in self.codes[len..len + SHORT].iter_mut().zip(&units[len..]) {
            *code = character(unit).0;
        }
    }

    /// Says how many of the pairs go on. In `classes` those have their nodes.
    #[inline(never)]
    fn find_pairs<const WIDTH: usize>(&mut self, steps: Steps<WIDTH>, len: usize) -> usize {
        let len = len.min(BLOCK);
        let Self { classes: [_, pairs, ..], codes, probes, open, .. } = self;
        (0..len).for_each(|unit| probes[unit] = steps.probe_pair(codes[unit], codes[unit + 1]));
        probes[..len].iter_mut().for_each(|probe| *probe = steps.load_pair(*probe));
        let mut count = 0;
        for unit in 0..len {
            let node = probes[unit].node();
            pairs[unit] = node.0;
            open[count % BLOCK] = unit as u8;
            count += usize::from(steps.goes_on(node));
        }
        count
    }

    /// Takes the `count` open prefixes of `LEN` characters one further, and says how many stay open.
    #[inline(never)]
    fn find_longer<const WIDTH: usize, const LEN: usize>(
        &mut self,
        steps: Steps<WIDTH>,
        count: usize,
    ) -> usize {
        let count = count.min(BLOCK);
        let Self { classes, codes, probes, open, .. } = self;
        for index in 0..count {
            let unit = usize::from(open[index]) % BLOCK;
            let node = Node(classes[LEN - 1][unit]);
            probes[index] = steps.load_child(node, codes[unit + LEN]);
            classes[LEN - 1][unit] = steps.inner_class(node);
        }
        let mut left = 0;
        for index in 0..count {
            let node = probes[index].node();
            classes[LEN][usize::from(open[index]) % BLOCK] = node.0;
            open[left % BLOCK] = open[index];
            left += usize::from(steps.goes_on(node));
        }
        left
    }
}
