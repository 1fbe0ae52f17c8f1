//! Running work without the GIL: on every core, and with progress and Ctrl-C.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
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
/// since only Python's main thread sees Ctrl-C. An exception is raised at once, and the work stops at
/// its next report.
pub fn supervised<T: Send + 'static, P: Send + for<'py> PyCallArgs<'py> + 'static>(
    py: Python,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(Report<P>) -> hmmkit::Result<T> + Send + 'static,
) -> PyResult<T> {
    py.detach(|| {
        let (reports, received) = mpsc::channel();
        let (go_on, replies) = mpsc::channel();
        let mut report = move |value| {
            let is_wanted = reports.send(value).is_ok() && replies.recv().is_ok();
            if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let worker =
            std::thread::Builder::new().spawn(move || on_every_core(|| work(&mut report)))?;
        loop {
            match received.recv_timeout(REPORT_EVERY) {
                Ok(value) => {
                    Python::attach(|py| {
                        py.check_signals()?;
                        progress.as_ref().map_or(Ok(()), |call| call.call1(py, value).map(drop))
                    })?;
                    _ = go_on.send(());
                }
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?.or_raise()
    })
}

/// A check for Ctrl-C that is cheap enough for every turn of a loop, with or without the GIL.
pub fn interruptions() -> impl FnMut() -> PyResult<()> {
    let mut last = Instant::now();
    move || {
        if last.elapsed() >= REPORT_EVERY {
            Python::attach(|py| py.check_signals())?;
            last = Instant::now();
        }
        Ok(())
    }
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
