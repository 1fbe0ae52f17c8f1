//! SentencePiece's unigram tokenizer.
//!
//!     echo 'Hello world' | cargo run --release --example unigram -- spm.vocab
//!
//! The vocabulary is the `.vocab` file that `spm_train` writes: a piece, a tab and a score a line.
//! It does not say which pieces are special, only that they score 0. Of those, one in brackets, such
//! as `<cls>` or `[MASK]`, is read as a control symbol, and any other as a user-defined one. If it
//! has the pieces of `byte_fallback`, an unknown character comes out as its bytes.
//!
//! SentencePiece gives a tie to the longer piece at the end, as in `-` `---`, and a lattice to the
//! longer at the start. So the text and the pieces are read backwards here.

use std::error::Error;
use std::io::{BufRead, BufWriter, Write, stdin, stdout};

use hmmkit::lattice::Lattice;
use hmmkit::text::Dictionary;

/// How far below the rarest piece an unknown character scores.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Known,
    Unknown,
}

pub(crate) struct Unigram {
    scores: Dictionary<f32>,
    unknown_score: f64,
    has_byte_fallback: bool,
    lattice: Lattice<Piece>,
    text: String,
    backwards: String,
}

impl Unigram {
    pub(crate) fn new(vocabulary: &str) -> Result<Self, Box<dyn Error>> {
        let mut pieces = Vec::new();
        let mut has_byte_fallback = false;
        for (number, line) in (1..).zip(vocabulary.trim_start_matches('\u{feff}').lines()) {
            let row = line
                .rsplit_once('\t')
                .and_then(|(piece, score)| Some((piece, score.trim().parse::<f32>().ok()?)));
            match row {
                Some(("<0x00>", 0.0)) => has_byte_fallback = true,
                // Control symbols and bytes stand for no text, so none is ever matched.
                Some((piece, 0.0)) if is_bracketed(piece) => {}
                Some((piece, score)) => {
                    pieces.push((String::from_iter(piece.chars().rev()), score))
                }
                None if line.is_empty() => {}
                None => {
                    return Err(format!("line {number} is not a piece, a tab and a score").into());
                }
            }
        }
        let rarest = pieces.iter().map(|piece| piece.1).fold(0.0, f32::min);
        Ok(Self {
            scores: Dictionary::new(pieces)?,
            unknown_score: f64::from(rarest) - UNKNOWN_PENALTY,
            has_byte_fallback,
            lattice: Lattice::new(),
            text: String::new(),
            backwards: String::new(),
        })
    }

    /// Calls `each` with the pieces of `line`.
    pub(crate) fn tokenize(
        &mut self,
        line: &str,
        mut each: impl FnMut(&str),
    ) -> hmmkit::Result<()> {
        let Self { scores, lattice, text, backwards, .. } = self;
        text.clear();
        if !line.is_empty() {
            line.split(' ').for_each(|word| text.extend(["▁", word]));
        }
        backwards.clear();
        backwards.extend(text.chars().rev());

        lattice.reset(text.len());
        for (start, character) in backwards.char_indices() {
            let (next, mut is_known) = (start + character.len_utf8(), false);
            for (end, &score) in scores.prefixes(backwards, start) {
                lattice.push(start..end, Piece::Known, score.into())?;
                is_known |= end == next;
            }
            if !is_known {
                lattice.push(start..next, Piece::Unknown, self.unknown_score)?;
            }
        }

        let path = lattice.best()?;
        let (mut spans, mut start) = (path.spans().rev().peekable(), 0);
        while let Some(span) = spans.next() {
            // Unknown characters in a row make one piece.
            if *span.label() == Piece::Known
                || spans.peek().is_none_or(|next| *next.label() == Piece::Known)
            {
                let end = text.len() - span.range().start;
                let piece = &text[std::mem::replace(&mut start, end)..end];
                if *span.label() == Piece::Unknown && self.has_byte_fallback {
                    piece.bytes().for_each(|byte| each(&format!("<0x{byte:02X}>")));
                } else {
                    each(piece);
                }
            }
        }
        Ok(())
    }
}

fn is_bracketed(piece: &str) -> bool {
    piece.starts_with(['<', '[']) && piece.ends_with(['>', ']'])
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).ok_or("usage: unigram VOCAB")?;
    let mut unigram = Unigram::new(&std::fs::read_to_string(file)?)?;
    let (mut output, mut pieces) = (BufWriter::new(stdout().lock()), String::new());
    for line in stdin().lock().lines() {
        pieces.clear();
        unigram.tokenize(&line?, |piece| pieces.extend([" ", piece]))?;
        writeln!(output, "{}", pieces.get(1..).unwrap_or_default())?;
    }
    Ok(output.flush()?)
}
