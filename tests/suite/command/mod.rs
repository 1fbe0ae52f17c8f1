//! The command, run as a user runs it.

mod corpora;
mod documents;
mod files;
mod limits;
mod lines;
#[cfg(unix)]
mod output;
mod raw_text;
mod shards;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder that commands run in.
struct Shell(TempDir);

#[derive(Debug)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Shell {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    fn copy(&self, name: &str, from_data: &str) -> &Self {
        self.write(name, std::fs::read(crate::support::data(from_data)).unwrap())
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn spawn(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hmmkit"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("HMMKIT_MODEL_PATH", "from-env");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.spawn(arguments);
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    fn output(&self, arguments: &str, input: impl AsRef<[u8]>) -> String {
        let run = self.run(arguments, input);
        assert_eq!(run.status, 0, "{run:?}");
        run.stdout
    }

    #[track_caller]
    fn json(&self, arguments: &str, input: &str) -> Value {
        serde_json::from_str(&self.output(arguments, input)).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, status: i32, words: &str) {
        let run = self.run(arguments, "");
        assert!(
            run.status == status && run.stderr.contains(words) && run.stdout.is_empty(),
            "{arguments}: {run:?}"
        );
    }
}
