//! The scores of a unit's four B/M/E/S labels, and the best legal sequence of them.

/// Four 16-bit weights for B, M, E and S, packed so that one addition sums all four.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct LabelScores(u64);

impl LabelScores {
    /// Scores that force a unit to be a word by itself.
    pub const ALONE: Self = Self::of([-30_000, -30_000, -30_000, 0]);

    pub const fn of([b, m, e, s]: [i16; 4]) -> Self {
        let high = ((e as i64) << 32).wrapping_add((s as i64) << 48);
        Self(high.wrapping_add(b as i64 + ((m as i64) << 16)) as u64)
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// Unpacks the weights. A trained model's sums are far from overflowing 16 bits.
    #[inline(always)]
    pub fn weights(self) -> [i64; 4] {
        let raised = self.0.wrapping_add(0x8000_8000_8000_8000);
        [0, 16, 32, 48].map(|shift| i64::from((raised >> shift) as u16) - 0x8000)
    }
}

/// Sets `ends` to the last unit of each word on the best path, from the last word to the first.
///
/// This gives the general decoder's answer, ties included, several times faster. Every legal transition
/// has the same weight, so Viterbi needs only two scores: inside a word, and at a boundary.
#[inline]
pub(super) fn word_ends(scores: &[LabelScores], choices: &mut Vec<u8>, ends: &mut Vec<usize>) {
    let (mut inside, mut between) = (i64::MIN / 2, 0);
    choices.clear();
    choices.extend(scores.iter().map(|labels| {
        let [b, m, e, s] = labels.weights();
        let [b, m, e, s] = [between + b, inside + m, inside + e, between + s];
        (inside, between) = (b.max(m), e.max(s));
        // Back-pointers: bit 0 for the path inside a word, and bit 1 for the path at a boundary. Each
        // is set if that path was at a boundary before this unit.
        u8::from(b > m) | u8::from(s >= e) << 1
    }));
    ends.clear();
    ends.resize(scores.len(), 0);
    let (mut count, mut is_end) = (0, 1);
    for (at, &choice) in choices.iter().enumerate().rev() {
        // Every unit is written and most are overwritten, which avoids a hard-to-predict branch.
        ends[count] = at;
        count += usize::from(is_end);
        is_end = choice >> is_end & 1;
    }
    ends.truncate(count);
}
