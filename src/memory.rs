//! Asking for memory before a large job, because an allocation that fails halfway aborts.

use crate::error::{Result, error};

/// Less than this is taken on trust. It is also the room that is left for everything else.
pub(crate) const SMALL: u64 = 64 << 20;

/// Whether the process could get `bytes` more. The pages are never touched, so asking is quick.
#[inline]
pub(crate) fn is_available(bytes: u64) -> bool {
    bytes <= SMALL || can_reserve(bytes.saturating_add(SMALL))
}

#[cold]
fn can_reserve(bytes: u64) -> bool {
    let mut block = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes).is_ok_and(|len| block.try_reserve_exact(len).is_ok());
    // An allocation that nothing uses would be optimised away, and always succeed.
    std::hint::black_box(&block);
    is_granted
}

/// Refuses a job that needs `bytes` more than the process can get.
pub(crate) fn check(bytes: u64) -> Result<()> {
    if is_available(bytes) {
        return Ok(());
    }
    let megabytes = bytes / 1_000_000;
    Err(error!(LimitExceeded, "not enough memory: this needs about {megabytes} MB"))
}
