//! Sharing the batches of an input among threads, and writing their output in the order of the input.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::report::{Outcome, exit_with, note};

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

/// Past this size a batch waits for its turn and writes what it has.
const MAX_BUFFER_BYTES: usize = 1 << 22;

/// Puts batches back in order. Whoever brings the next one writes all that are ready.
struct Queue {
    state: Mutex<State>,
    has_advanced: Condvar,
    /// How far ahead of the output a thread may get.
    lead: usize,
}

struct State {
    next: usize,
    ready: BTreeMap<usize, Pending>,
    outcome: Outcome,
}

#[derive(Default)]
struct Pending {
    bytes: Vec<u8>,
    failures: Vec<String>,
}

/// The output for one batch of input.
pub struct Batch<'q> {
    queue: &'q Queue,
    index: usize,
    pending: Pending,
}

impl Queue {
    fn new(lead: usize) -> Self {
        let state = State { next: 0, ready: BTreeMap::new(), outcome: Outcome::Complete };
        Self { state: Mutex::new(state), has_advanced: Condvar::new(), lead }
    }

    /// Starts the batch that comes at `index`, counted from 0.
    fn batch(&self, index: usize, capacity: usize) -> Batch<'_> {
        let pending = Pending { bytes: Vec::with_capacity(capacity), failures: Vec::new() };
        Batch { queue: self, index, pending }
    }

    fn outcome(&self) -> Outcome {
        lock(&self.state).outcome
    }

    fn wait_while<'a>(
        &self,
        state: MutexGuard<'a, State>,
        must_wait: impl Fn(usize) -> bool,
    ) -> MutexGuard<'a, State> {
        let state = self.has_advanced.wait_while(state, |state| must_wait(state.next));
        state.unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn write(&mut self, pending: &mut Pending) {
        for failure in pending.failures.drain(..) {
            self.outcome = Outcome::SomeLinesFailed;
            note(failure);
        }
        if let Err(error) = io::stdout().write_all(&pending.bytes) {
            // Another thread may be waiting for input that never comes, so none is joined.
            exit_with(&anyhow::Error::new(error).context("standard output"));
        }
        pending.bytes.clear();
    }
}

impl Batch<'_> {
    /// Reports a failure when this batch is written.
    pub fn fail(&mut self, message: String) {
        self.pending.failures.push(message);
    }

    /// The bytes that wait to be written, to add to.
    #[inline]
    pub fn buffer(&mut self) -> &mut Vec<u8> {
        if self.pending.bytes.len() > MAX_BUFFER_BYTES {
            self.spill();
        }
        &mut self.pending.bytes
    }

    /// Hands the batch over, and returns how many bytes it held.
    fn finish(mut self) -> usize {
        let Self { queue, index, .. } = self;
        let pending = std::mem::take(&mut self.pending);
        let size = pending.bytes.len();
        let mut guard = lock(&queue.state);
        let state = &mut *guard;
        state.ready.insert(index, pending);
        while let Some(mut pending) = state.ready.remove(&state.next) {
            state.write(&mut pending);
            state.next += 1;
            queue.has_advanced.notify_all();
        }
        drop(queue.wait_while(guard, |next| index >= next + queue.lead));
        size
    }

    #[cold]
    fn spill(&mut self) {
        let queue = self.queue;
        queue.wait_while(lock(&queue.state), |next| next != self.index).write(&mut self.pending);
    }
}

/// A batch that a panic loses never comes, and every later one would wait for it for ever.
impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            exit_with(&anyhow::anyhow!("a thread panicked, so the output is incomplete"));
        }
    }
}

impl Write for Batch<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.buffer().extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::{env, thread};

    use super::Queue;

    /// The test runs itself again, since what it checks is the end of a process.
    #[test]
    fn a_panic_in_one_thread_fails_the_command() {
        const IS_CHILD: &str = "HMMKIT_TEST_PANIC";
        if env::var_os(IS_CHILD).is_some() {
            let queue = Queue::new(1);
            return thread::scope(|scope| {
                scope.spawn(|| {
                    let _lost = queue.batch(0, 0);
                    panic!("a bug");
                });
                queue.batch(1, 0).finish();
            });
        }
        let mut child = Command::new(env::current_exe().unwrap());
        let output = child.arg("a_panic_in_one_thread").env(IS_CHILD, "1").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("the output is incomplete"));
    }
}
