//! The one vector routine under Viterbi, forward, backward and counting: a weighted combination
//! of a matrix's rows.

use fearless_simd::{Simd, f64x4, f64x8, prelude::*};

use crate::score::IMPOSSIBLE;

/// The columns that are combined at a time: as many sums as fit in registers.
const PANEL: usize = 32;
const CACHE_LINE: usize = 64;

/// The length that a row of `len` numbers is padded to.
pub(crate) fn padded(len: usize) -> usize {
    if len <= 4 { 4 } else { len.next_multiple_of(8) }
}

/// The arithmetic of a weighted combination: max-plus or sum-product.
pub(crate) trait Semiring {
    const ZERO: f64;

    fn accumulate<S: Simd, V: SimdFloat<S>>(total: V, weight: V, entry: V) -> V;
}

/// The best of `weight + entry`.
pub(crate) struct MaxPlus;

impl Semiring for MaxPlus {
    const ZERO: f64 = IMPOSSIBLE;

    #[inline(always)]
    fn accumulate<S: Simd, V: SimdFloat<S>>(total: V, weight: V, entry: V) -> V {
        total.max(weight + entry)
    }
}

/// The sum of `weight * entry`. It is never fused, so every CPU rounds alike.
pub(crate) struct SumProduct;

impl Semiring for SumProduct {
    const ZERO: f64 = 0.0;

    #[inline(always)]
    fn accumulate<S: Simd, V: SimdFloat<S>>(total: V, weight: V, entry: V) -> V {
        total + weight * entry
    }
}

/// The order in which panels are taken. The order affects only the cache, never the result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sweep {
    Rightward,
    Leftward,
}

impl Sweep {
    /// Back and forth, so that each step starts on the panels that are still in the cache.
    #[inline(always)]
    pub fn at(position: usize) -> Sweep {
        if position.is_multiple_of(2) { Sweep::Rightward } else { Sweep::Leftward }
    }
}

/// A matrix stored as vertical panels, each contiguous and aligned to a cache line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    numbers: Vec<f64>,
    first: usize,
    rows: usize,
    width: usize,
}

impl Matrix {
    /// A matrix of `rows` by a [`padded`] `width`, full of `value`.
    pub fn filled(rows: usize, width: usize, value: f64) -> Self {
        let numbers = vec![value; rows * width + CACHE_LINE / 8];
        let first = numbers.as_ptr().addr().wrapping_neg() % CACHE_LINE / 8;
        Self { numbers, first, rows, width }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    fn offset(&self, row: usize, column: usize) -> usize {
        let left = column / PANEL * PANEL;
        self.first + left * self.rows + row * PANEL.min(self.width - left) + column - left
    }

    #[inline(always)]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.numbers[self.offset(row, column)]
    }

    /// The rows, if there are four of four.
    #[inline(always)]
    pub fn four_by_four(&self) -> Option<&[[f64; 4]; 4]> {
        self.numbers[self.first..]
            .as_chunks()
            .0
            .first_chunk()
            .filter(|_| self.rows == 4 && self.width == 4)
    }

    /// The rows, one after another, if the matrix is no wider than one panel.
    #[inline(always)]
    pub fn narrow_rows(&self) -> &[f64] {
        debug_assert!(self.width <= PANEL);
        &self.numbers[self.first..][..self.rows * self.width]
    }

    pub fn set(&mut self, row: usize, column: usize, value: f64) {
        let offset = self.offset(row, column);
        self.numbers[offset] = value;
    }

    #[inline(always)]
    pub fn set_row(&mut self, row: usize, values: &[f64]) {
        for (panel, values) in values.chunks(PANEL).enumerate() {
            let offset = self.offset(row, panel * PANEL);
            self.numbers[offset..][..values.len()].copy_from_slice(values);
        }
    }

    /// Sets `out`, which is as wide as the matrix, to the combination of `(row, weight)`s.
    #[inline(always)]
    pub fn combine<R: Semiring, S: Simd>(
        &self,
        simd: S,
        sweep: Sweep,
        weights: impl Iterator<Item = (usize, f64)> + Clone,
        out: &mut [f64],
    ) {
        let width = out.len();
        let panels = out.len().div_ceil(PANEL);
        for turn in 0..panels {
            let at = if sweep == Sweep::Rightward { turn } else { panels - 1 - turn };
            let out = &mut out[at * PANEL..width.min((at + 1) * PANEL)];
            let panel = &self.numbers[self.first + at * PANEL * self.rows..];
            let panel = &panel[..self.rows * out.len()];
            let weights = weights.clone();
            match out.len() {
                4 => combine_panel::<R, S, f64x4<S>, 1, 4>(simd, panel, weights, out),
                8 => combine_panel::<R, S, f64x8<S>, 1, 8>(simd, panel, weights, out),
                16 => combine_panel::<R, S, f64x8<S>, 2, 16>(simd, panel, weights, out),
                24 => combine_panel::<R, S, f64x8<S>, 3, 24>(simd, panel, weights, out),
                _ => combine_panel::<R, S, f64x8<S>, 4, PANEL>(simd, panel, weights, out),
            }
        }
    }
}

#[inline(always)]
fn combine_panel<R, S, V, const VECTORS: usize, const WIDTH: usize>(
    simd: S,
    panel: &[f64],
    weights: impl Iterator<Item = (usize, f64)>,
    out: &mut [f64],
) where
    R: Semiring,
    S: Simd,
    V: SimdFloat<S, Element = f64>,
{
    let rows = panel.as_chunks::<WIDTH>().0;
    let mut totals = [V::splat(simd, R::ZERO); VECTORS];
    for (row, weight) in weights {
        let weight = V::splat(simd, weight);
        for (total, entries) in totals.iter_mut().zip(rows[row].chunks_exact(V::LEN)) {
            *total = R::accumulate(*total, weight, V::from_slice(simd, entries));
        }
    }
    for (total, out) in totals.iter().zip(out.chunks_exact_mut(V::LEN)) {
        total.store_slice(out);
    }
}

/// The `at`th group of four in `row`.
#[inline(always)]
pub(crate) fn quad<S: Simd>(simd: S, row: &[f64], at: usize) -> f64x4<S> {
    f64x4::from_slice(simd, &row[at * 4..][..4])
}

#[inline(always)]
pub(crate) fn set_quad<S: Simd>(row: &mut [f64], at: usize, value: f64x4<S>) {
    value.store_slice(&mut row[at * 4..][..4]);
}

/// Runs `$body` with `$simd` bound to the token of the widest instruction set of `$level`.
///
/// Every set gets its own copy of a kernel, which takes long to compile. So on x86-64, unlike
/// `fearless_simd::dispatch`, this makes none for SSE4.2, which adds little to SSE2 for `f64`, and
/// makes the scalar copy only in unit tests.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    (@on $simd:ident => $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
    ($level:expr, $simd:ident => $body:expr) => {
        match ($level.as_avx512(), $level.as_avx2(), $level.as_sse2()) {
            (Some($simd), _, _) => dispatch!(@on $simd => $body),
            (_, Some($simd), _) => dispatch!(@on $simd => $body),
            (_, _, Some($simd)) => dispatch!(@on $simd => $body),
            #[cfg(test)]
            _ => {
                let $simd = fearless_simd::Fallback::new();
                dispatch!(@on $simd => $body)
            }
            #[cfg(not(test))]
            _ => unreachable!("every x86-64 CPU has SSE2"),
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;
