//! Sharing the batches of an input among threads.

use std::sync::Mutex;

use super::ordered::{Batch, Queue, lock};
use crate::report::Outcome;

/// A longer line or sentence is answered while no other thread starts on one, so that memory does
/// not grow with the number of threads.
const LONG_BYTES: usize = 1 << 18;

/// Lines or sentences that were read together.
pub trait Input {
    /// The size of the first. Only that one can be longer than what is read at a time.
    fn first_bytes(&self) -> usize;
}

struct Source<I> {
    /// `None` after an error, so that no thread reads on.
    inputs: Option<I>,
    taken: usize,
}

/// Each thread takes the next input, and answers it with a worker of its own. The answers go to
/// standard output in order.
pub fn run<T: Input, W: FnMut(T, &mut Batch)>(
    inputs: impl Iterator<Item = hmmkit::Result<T>> + Send,
    threads: usize,
    new_worker: impl Fn() -> W + Sync,
) -> hmmkit::Result<Outcome> {
    let source = Mutex::new(Source { inputs: Some(inputs), taken: 0 });
    let queue = Queue::new(4 * threads);
    let work = || -> hmmkit::Result<()> {
        let mut worker = new_worker();
        let mut last_size = 0;
        loop {
            let mut source = lock(&source);
            let Some(input) = source.inputs.as_mut().and_then(Iterator::next) else {
                return Ok(());
            };
            let input = input.inspect_err(|_| source.inputs = None)?;
            let mut output = queue.batch(source.taken, last_size + last_size / 8);
            source.taken += 1;
            if input.first_bytes() > LONG_BYTES {
                // A worker for this input alone, so that its large buffers are freed.
                new_worker()(input, &mut output);
                drop(source);
            } else {
                drop(source);
                worker(input, &mut output);
            }
            last_size = output.finish();
        }
    };
    std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let own = work();
        helpers
            .into_iter()
            .map(|helper| helper.join().expect("workers do not panic"))
            .fold(own, Result::and)
    })?;
    Ok(queue.outcome())
}
