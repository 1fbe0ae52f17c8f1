//! Looking up the short words of many units at once.
//!
//! Whether a look-up finds a word is a coin toss, so no loop branches on what it loads. Each round
//! notes the prefixes that the next takes a character further.

use super::base::SEPARATOR;
use super::trie::{BLOCK, Block, Code, Node, REACH, Steps, WordClass};
use crate::bits::bits;
use crate::text::scan::Unit;

/// The most characters of a short word.
const SHORT: usize = 4;

/// The classes of the words of a block, by the unit at which they start. A unit at which a longer
/// word may start has none.
pub(super) struct ShortWords {
    pub block: Block,
    /// Those of three characters, and those of four.
    pub longer: [[WordClass; BLOCK]; 2],
    /// A bit for each unit at which a word may start that is not short.
    pub may_be_longer: u64,
}

impl ShortWords {
    pub fn new() -> Self {
        Self { block: Block::EMPTY, longer: [[0; BLOCK]; 2], may_be_longer: 0 }
    }

    /// Finds the words that start at the first `len` of `units`, whose last is in no word.
    #[inline(never)]
    pub fn find<const WIDTH: usize>(&mut self, steps: Steps<WIDTH>, units: &[Unit], len: usize) {
        let len = len.clamp(1, BLOCK);
        let units = &units[..units.len().min(len + SHORT)];
        let mut keys = [0; REACH];
        keys.iter_mut().zip(units).for_each(|(key, unit)| *key = unit.key());
        let open =
            steps.find_pairs(&keys, units.len(), &mut self.block) & (u64::MAX >> (BLOCK - len));
        let Block { codes, singles, pairs } = &mut self.block;
        for (single, key) in singles.iter_mut().zip(keys) {
            *single = if key > char::MAX.into() { SEPARATOR } else { *single };
        }
        self.longer = [[0; BLOCK]; 2];
        let [triples, fours] = &mut self.longer;
        let open = extend(steps, open, pairs, &codes[2..], triples);
        let open = extend(steps, open, triples, &codes[3..], fours);
        self.may_be_longer = 0;
        for unit in bits(open) {
            let node = Node(fours[unit]);
            fours[unit] = steps.inner_class(node);
            if steps.child(node, Code(codes[unit + SHORT])) != Node::default() {
                [singles[unit], pairs[unit], triples[unit], fours[unit]] = [0; SHORT];
                self.may_be_longer |= 1 << unit;
            }
        }
    }
}

/// Takes the `open` prefixes one of `codes` further, to `children`, and says which of those go on. The
/// nodes of the prefixes give way to their classes.
#[inline(always)]
fn extend<const WIDTH: usize>(
    steps: Steps<WIDTH>,
    open: u64,
    prefixes: &mut [u32],
    codes: &[u32],
    children: &mut [u32; BLOCK],
) -> u64 {
    let mut slots = [[0; WIDTH]; BLOCK];
    for unit in bits(open) {
        let prefix = Node(prefixes[unit]);
        slots[unit] = steps.child_slot(prefix, Code(codes[unit]));
        prefixes[unit] = steps.inner_class(prefix);
    }
    let mut go_on = 0;
    for unit in bits(open) {
        let child = Steps::node(&slots[unit], codes[unit]);
        children[unit] = child.0;
        go_on |= u64::from(steps.goes_on(child)) << unit;
    }
    go_on
}
