//! A running `peers.py`, and the section that `binding.py` runs.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Bench;
use crate::timing::Timed;

pub fn binding(bench: &Bench) -> Result<()> {
    let texts = json!({"news": bench.news()?, "sentences": bench.chinese()?});
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/binding.py");
    let mut child = Python::command()?.arg(script).stdin(Stdio::piped()).spawn()?;
    child.stdin.take().context("no pipe")?.write_all(texts.to_string().as_bytes())?;
    ensure!(child.wait()?.success(), "binding.py failed");
    Ok(())
}

pub struct Python {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Python {
    pub fn command() -> Result<Command> {
        let mut command = Command::new(crate::setting("HMMKIT_PYTHON")?);
        command.args(["-W", "ignore"]).env("PYTHONUTF8", "1").env("OMP_NUM_THREADS", "1");
        Ok(command)
    }

    pub fn start() -> Result<Self> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers.py");
        let mut child =
            Self::command()?.arg(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("no pipe")?);
        Ok(Self { child, answers })
    }

    pub fn run<T: DeserializeOwned>(&mut self, job: &str, arguments: &Value) -> Timed<T> {
        let request = format!("{}\n", json!([job, arguments]));
        self.child.stdin.as_mut().context("no pipe")?.write_all(request.as_bytes())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        serde_json::from_str(&answer).with_context(|| format!("{job} failed"))
    }
}

impl Drop for Python {
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
