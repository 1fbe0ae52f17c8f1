//! The body of every batch call.

use rayon::prelude::*;

/// Answers each input on rayon's current pool, in order. Each task has its own copy of `worker`.
pub(crate) fn answer_all<W: Clone + Sync, I: Send, A: Send>(
    worker: &W,
    inputs: impl IntoIterator<Item = I>,
    answer: impl Fn(&mut W, I) -> A + Send + Sync,
) -> Vec<A> {
    Vec::from_iter(inputs).into_par_iter().map_init(|| worker.clone(), answer).collect()
}
