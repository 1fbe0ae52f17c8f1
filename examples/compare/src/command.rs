//! Whole processes, with their I/O.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use jieba_rs::Jieba;

use crate::Bench;
use crate::chinese::characters;
use crate::python::Python;
use crate::timing::{Timed, race, report, timed};

/// The job of `hmmkit cut`, as a user of jieba-rs would write it.
pub fn cut_with_jieba_rs(model: &str, file: &Path) -> Result<()> {
    let jieba = if model == "jieba" { Jieba::new() } else { Jieba::empty() };
    let mut line = String::new();
    let mut input = BufReader::with_capacity(1 << 16, File::open(file)?);
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    while input.read_line(&mut line)? > 0 {
        let tokens = jieba.cut(&line, true).into_iter();
        for (at, token) in
            tokens.filter(|token| !token.word.starts_with(char::is_whitespace)).enumerate()
        {
            if at > 0 {
                output.write_all(b" ")?;
            }
            output.write_all(token.word.as_bytes())?;
        }
        output.write_all(b"\n")?;
        line.clear();
    }
    Ok(output.flush()?)
}

pub fn hmmkit(arguments: &[&str], file: &Path) -> Result<Command> {
    let mut command = Command::new(crate::setting("HMMKIT_COMMAND")?);
    command.args(arguments).arg(file);
    Ok(command)
}

/// Runs `command` into a file, and gives what it wrote.
fn run(command: &mut Command) -> Timed<String> {
    let output = tempfile::NamedTempFile::new()?;
    let (seconds, status) = timed(|| Ok(command.stdout(output.reopen()?).status()?))?;
    ensure!(status.success(), "{command:?} failed");
    Ok((seconds, fs::read_to_string(output)?))
}

pub fn cut(bench: &Bench) -> Result<()> {
    cut_copies("jieba", &bench.news()?, 30)?;
    cut_copies("jieba-seg", &bench.chinese()?, 1000)
}

fn cut_copies(model: &str, lines: &[String], copies: usize) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, (lines.join("\n") + "\n").repeat(copies))?;
    let cut = |threads| run(&mut hmmkit(&["cut", "-m", model, "--threads", threads], file.path())?);
    let mut peer = Command::new(std::env::current_exe()?);
    peer.args(["--jieba-rs-cut", model]).arg(file.path());

    let (ours, theirs) = race(5, || cut("1"), || run(&mut peer))?;
    ensure!(ours.1.replace(' ', "") == theirs.1.replace(' ', ""), "the two printed different text");
    let same =
        ours.1.lines().zip(theirs.1.lines()).take(lines.len()).filter(|(a, b)| a == b).count();
    ensure!(same * 10 > lines.len() * 4, "only {same} lines are cut alike");
    println!(
        "{} MB; {same} of {} distinct lines are cut alike",
        fs::metadata(&file)?.len() / 1_000_000,
        lines.len()
    );
    report(
        &format!("the cut command, {model}"),
        "jieba-rs",
        ours.0,
        theirs.0,
        copies * characters(lines),
    );

    let (alone, together) = race(7, || cut("1"), || cut("2"))?;
    ensure!(alone.1 == together.1, "the thread count changed the output");
    println!("two threads give {:.2}x", alone.0 / together.0);
    Ok(())
}

pub fn start(_: &Bench) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, "北京\n")?;
    let mut import = Python::command()?;
    import.args(["-c", "import jieba.posseg"]);
    let (ours, theirs) = race(
        10,
        || run(&mut hmmkit(&["cut", "-m", "jieba-pos"], file.path())?),
        || run(&mut import),
    )?;
    ensure!(ours.1 == "北京/ns\n");
    let [our_ms, their_ms] = [ours.0, theirs.0].map(|seconds| 1e3 * seconds);
    println!(
        "jieba-pos to its first token: {our_ms:.0} ms; import jieba.posseg: {their_ms:.0} ms; {:.1}x",
        theirs.0 / ours.0
    );
    Ok(())
}
