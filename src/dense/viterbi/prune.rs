//! Top-K and the beam over a list of live states.

use crate::dense::tables::index::State;
use crate::dense::tables::weights::Weights;
use crate::dense::viterbi::kernel::larger;
use crate::score::IMPOSSIBLE;
use crate::search::options::SearchOptions;

/// Moves the states that survive pruning to the front, in order, and returns their number.
#[inline(never)]
pub(crate) fn prune(
    weights: &Weights,
    options: &SearchOptions,
    states: &mut [u16],
    scores: &mut [f64],
    ranked: &mut Vec<f64>,
) -> usize {
    let mut len = states.len();
    if weights.has_dead_ends {
        len = retain(states, scores, |state, _| weights.has_successor(State::unpack(state)));
    }
    if let Some(margin) = options.beam {
        let cutoff = best(&scores[..len]) - margin;
        len = retain(&mut states[..len], scores, |_, score| score >= cutoff);
    }
    let Some(k) = options.top_k.filter(|&k| k < len) else { return len };

    ranked.clear();
    ranked.extend(&scores[..len]);
    let (dropped, &mut cutoff, _) = ranked.select_nth_unstable_by(len - k, f64::total_cmp);
    // Of the states that tie at the cutoff, the earlier ones go.
    let mut ties_to_drop = dropped.iter().filter(|&&score| score == cutoff).count();
    retain(&mut states[..len], scores, |_, score| {
        let is_dropped_tie = score == cutoff && ties_to_drop > 0;
        ties_to_drop -= usize::from(is_dropped_tie);
        score >= cutoff && !is_dropped_tie
    })
}

fn best(scores: &[f64]) -> f64 {
    scores.iter().copied().fold(IMPOSSIBLE, larger)
}

/// `Vec::retain` over two slices, without a branch on the answer.
#[inline(always)]
fn retain(states: &mut [u16], scores: &mut [f64], mut keep: impl FnMut(u16, f64) -> bool) -> usize {
    let scores = &mut scores[..states.len()];
    let mut kept = 0;
    for at in 0..states.len() {
        let (state, score) = (states[at], scores[at]);
        (states[kept], scores[kept]) = (state, score);
        kept += usize::from(keep(state, score));
    }
    kept
}
