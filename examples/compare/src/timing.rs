//! Timing on a noisy machine: the contenders take turns, and each keeps its best time.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;

/// Seconds, and the result.
pub type Timed<T> = Result<(f64, T)>;

pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Timed<T> {
    let began = Instant::now();
    let result = black_box(work()?);
    Ok((began.elapsed().as_secs_f64(), result))
}

/// Times `work` on each input. Its results are dropped as it goes, which counts.
pub fn time_each<I, T>(
    inputs: impl IntoIterator<Item = I>,
    mut work: impl FnMut(I) -> Result<T>,
) -> Timed<()> {
    timed(|| {
        inputs.into_iter().try_for_each(|input| work(input).map(|result| _ = black_box(result)))
    })
}

pub fn best_of<T>(rounds: usize, mut run: impl FnMut() -> Timed<T>) -> Timed<T> {
    let first = run()?;
    (1..rounds)
        .try_fold(first, |(best, _), _| run().map(|(seconds, result)| (best.min(seconds), result)))
}

/// The best time and the last result of each of two contenders.
pub fn race<A, B>(
    rounds: usize,
    mut first: impl FnMut() -> Timed<A>,
    mut second: impl FnMut() -> Timed<B>,
) -> Result<((f64, A), (f64, B))> {
    let mut second_best = f64::INFINITY;
    let (first_best, (a, b)) = best_of(rounds, || {
        let ((seconds, a), (other, b)) = (first()?, second()?);
        second_best = second_best.min(other);
        Ok((seconds, (a, b)))
    })?;
    Ok(((first_best, a), (second_best, b)))
}

pub fn report(work: &str, peer: &str, ours: f64, theirs: f64, symbols: usize) {
    let [our_ns, their_ns] = [ours, theirs].map(|seconds| 1e9 * seconds / symbols as f64);
    println!(
        "{work:<28} {our_ns:>9.1} ns a symbol; {peer:<9} {their_ns:>10.1} ns; {:>7.2}x",
        theirs / ours
    );
}
