//! Asking for the memory of a long list of tokens first, because an allocation that fails in Rust
//! aborts the interpreter.

use hmmkit::text::{Segmenter, Token};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

/// What a token takes on its way to a `str` in a list: its place in a vector that doubles, and more.
pub const WORD_BYTES: usize = 2 * size_of::<Token>() + 96;
/// What a token takes on its way to an object with its offsets, tag and the like.
pub const RECORD_BYTES: usize = WORD_BYTES + 500;

/// Less than this is taken on trust.
const SMALL: usize = 16 << 20;

/// Raises `MemoryError` unless the process can get `token_bytes` for each token of `texts`.
#[inline]
pub fn check(
    py: Python,
    segmenter: &Segmenter,
    texts: &[&str],
    token_bytes: usize,
) -> PyResult<()> {
    // No text has more tokens than bytes, so they need counting only when memory is short.
    let most = texts.iter().map(|text| text.len()).sum::<usize>().saturating_mul(token_bytes);
    if most <= SMALL || can_reserve(most) {
        return Ok(());
    }
    let mut tokens = 0_usize;
    py.detach(|| {
        let mut worker = segmenter.worker();
        texts.iter().for_each(|&text| worker.cut_each(text, |_| tokens += 1));
    });
    if can_reserve(tokens.saturating_mul(token_bytes)) {
        return Ok(());
    }
    Err(PyMemoryError::new_err(format!(
        "not enough memory for {tokens} tokens: cut the text in parts"
    )))
}

/// The pages are never touched, so asking is quick.
#[cold]
fn can_reserve(bytes: usize) -> bool {
    let mut block = Vec::<u8>::new();
    let is_granted = block.try_reserve_exact(bytes.saturating_add(SMALL)).is_ok();
    std::hint::black_box(&block);
    is_granted
}
