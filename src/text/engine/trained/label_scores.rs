//! The scores of a unit's four B/M/E/S labels, and the best legal sequence of them.

/// Weights for B, M, E and S, in one number, so that one addition sums all four.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct LabelScores(u64);

impl LabelScores {
    /// For a unit that is a word unless the caller says otherwise.
    pub const ALONE: Self = Self::of([-30_000, -30_000, -30_000, 0]);

    pub const fn of([b, m, e, s]: [i16; 4]) -> Self {
        let high = ((e as i64) << 32).wrapping_add((s as i64) << 48);
        Self(high.wrapping_add(b as i64 + ((m as i64) << 16)) as u64)
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    /// No trained model comes near to overflowing one.
    #[inline(always)]
    pub fn weights(self) -> [i64; 4] {
        let raised = self.0.wrapping_add(0x8000_8000_8000_8000);
        [0, 16, 32, 48].map(|shift| i64::from((raised >> shift) as u16) - 0x8000)
    }
}

/// Sets `ends` to the last unit of each word on the best path, from the last word to the first.
///
/// It is the decoder's answer, ties included, several times sooner: as every legal transition is free,
/// Viterbi needs only the best score inside a word and the best between two.
#[inline]
pub(super) fn word_ends(scores: &[LabelScores], choices: &mut Vec<u8>, ends: &mut Vec<usize>) {
    let (mut inside, mut between) = (i64::MIN / 2, 0);
    choices.clear();
    choices.extend(scores.iter().map(|labels| {
        let [b, m, e, s] = labels.weights();
        let [b, m, e, s] = [between + b, inside + m, inside + e, between + s];
        (inside, between) = (b.max(m), e.max(s));
        // Bit 0 is for a path inside a word, bit 1 for one between two: whether it was
        // between two before this unit.
        u8::from(b > m) | u8::from(s >= e) << 1
    }));
    ends.clear();
    ends.resize(scores.len(), 0);
    let (mut count, mut is_end) = (0, 1);
    for (at, &choice) in choices.iter().enumerate().rev() {
        // Every unit is written, and most are overwritten, since a branch would be a coin toss.
        ends[count] = at;
        count += usize::from(is_end);
        is_end = choice >> is_end & 1;
    }
    ends.truncate(count);
}
