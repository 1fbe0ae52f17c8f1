//! Indexes a file, and answers queries on standard input.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use hmmkit::Registry;
use hmmkit::format::TextReader;
use hmmkit::text::{Segmenter, UserWords};
use search::Documents;

/// Reads a query a line, and prints the numbers of the documents that hold all its words
#[derive(Parser)]
struct Options {
    /// One document a line
    documents: PathBuf,
    /// A list of words to add to the dictionary
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Take each query as a phrase
    #[arg(long)]
    phrases: bool,
    /// Under each line of numbers, print an HTML snippet of each document
    #[arg(long)]
    snippets: bool,
}

fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let mut segmenter = Segmenter::clone(&*Registry::new().load("jieba")?);
    if let Some(file) = &options.words {
        segmenter = segmenter.with_words(&UserWords::read(TextReader::open(file)?)?)?;
    }

    // A line that cannot be read is reported, and keeps its place as an empty one.
    let mut status = ExitCode::SUCCESS;
    let mut or_empty = |error| {
        eprintln!("{error}");
        status = ExitCode::FAILURE;
        ""
    };
    let batches = TextReader::open(&options.documents)?.read_all_lines()?;
    let lines = batches.iter().flat_map(|lines| lines.iter());
    let texts: Vec<&str> = lines.map(|(_, line)| line.unwrap_or_else(&mut or_empty)).collect();
    let mut documents = Documents::index(&texts, &segmenter)?;

    let (mut queries, mut output) = (TextReader::new(io::stdin()), io::stdout().lock());
    while let Some(lines) = queries.read_lines()? {
        for (_, line) in lines.iter() {
            let line = line.unwrap_or_else(|error| or_empty(error));
            let query =
                if options.phrases { documents.phrase(line) } else { documents.all_words(line) };
            let found = documents.find(&query)?;
            let numbers: Vec<String> = found.iter().map(|at| (at + 1).to_string()).collect();
            writeln!(output, "{}", numbers.join(" "))?;
            if options.snippets {
                let snippets = documents.snippets(&query)?;
                for at in found {
                    writeln!(output, "  {}: {}", at + 1, snippets.snippet(texts[at]).to_html())?;
                }
            }
        }
    }
    Ok(status)
}
