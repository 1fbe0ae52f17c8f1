//! Running work without the GIL: on every core, and with progress and Ctrl-C.

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use hmmkit::text::Trainer;
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::errors::OrRaise;

/// Taking the GIL back may mean waiting for milliseconds, so less work than this keeps it.
pub const LONG_TEXT_BYTES: usize = 1 << 12;

const REPORT_EVERY: Duration = Duration::from_millis(50);

/// Runs `work`, without the GIL if it `is_long`.
pub fn run<T: Send>(py: Python, is_long: bool, work: impl FnOnce() -> T + Send) -> T {
    if is_long { py.detach(work) } else { work() }
}

/// Runs `work` in threads of its own. Those of rayon's global pool would be missing after a fork.
pub fn on_every_core<T: Send>(work: impl FnOnce() -> T + Send) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().build();
    Ok(pool.map_err(|error| PyOSError::new_err(error.to_string()))?.install(work))
}

pub type Report<'a, P> = &'a mut (dyn FnMut(P) -> ControlFlow<()> + Send);

/// Runs `work` on every core, and passes what it reports to `progress`. That is called on this thread,
/// since only Python's main thread sees Ctrl-C. An exception stops the work.
pub fn supervised<T: Send, P: Send + for<'py> PyCallArgs<'py>>(
    py: Python,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(Report<P>) -> hmmkit::Result<T> + Send,
) -> PyResult<T> {
    let pass_on = |report: P| {
        Python::attach(|py| {
            py.check_signals()?;
            progress.as_ref().map_or(Ok(()), |progress| progress.call1(py, report).map(drop))
        })
    };
    py.detach(|| {
        std::thread::scope(|scope| {
            let (reports, received) = mpsc::channel();
            let (go_on, replies) = mpsc::channel();
            let mut report = move |value| {
                let is_wanted = reports.send(value).is_ok() && replies.recv().is_ok();
                if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let worker = std::thread::Builder::new()
                .spawn_scoped(scope, move || on_every_core(|| work(&mut report)))?;
            let outcome =
                received.iter().try_for_each(|value| pass_on(value).map(|()| _ = go_on.send(())));
            drop(go_on);
            let result = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcome.and(result)?.or_raise()
        })
    })
}

/// A trainer that reports now and then, and at its end.
pub fn trainer(report: Report<'_, (f64,)>) -> Trainer<'_> {
    let mut last: Option<Instant> = None;
    Trainer::new().progress(move |done| {
        if done < 1.0 && last.is_some_and(|last| last.elapsed() < REPORT_EVERY) {
            return ControlFlow::Continue(());
        }
        last = Some(Instant::now());
        report((done,))
    })
}
