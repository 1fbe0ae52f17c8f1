//! Asking for memory before a large job, because an allocation that fails halfway aborts.

use crate::error::{Result, error};

/// Smaller requests are not checked. It is also the headroom kept for other allocations.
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

/// Asks for memory as a job grows, when its final size is not known beforehand.
///
/// It asks each time that the job has grown by an eighth, so a loop can call it for every item.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Growth {
    next_check: u64,
}

impl Growth {
    /// Refuses a job that has grown to `bytes`, unless the process could get as much again. That
    /// leaves room for any of the job's lists to double.
    #[inline]
    pub fn check(&mut self, bytes: u64) -> Result<()> {
        if bytes > self.next_check {
            check(bytes)?;
            self.next_check = bytes.saturating_add(bytes / 8);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Growth;

    #[test]
    fn a_job_that_outgrows_memory_is_refused_each_time_it_asks() {
        let mut growth = Growth::default();
        assert!(growth.check(1 << 10).is_ok());
        assert!(growth.check(1 << 62).is_err());
        assert!(growth.check(1 << 62).is_err());
    }
}
