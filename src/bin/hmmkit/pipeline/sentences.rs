//! Answering each sentence of CoNLL-U with itself, filled.

use std::io::Write;

use hmmkit::text::{ConlluFiller, ConlluSentence};

use super::ordered::Batch;
use super::threads::{self, Input};
use crate::context::Reader;
use crate::report::{Outcome, hint};

pub fn fill(reader: Reader, threads: usize, filler: &ConlluFiller) -> hmmkit::Result<Outcome> {
    threads::run(filler.read(reader), threads, || {
        let mut filler = filler.clone();
        let mut text = String::new();
        move |sentences: Vec<ConlluSentence>, output: &mut Batch| {
            for sentence in sentences {
                text.clear();
                for failure in filler.fill(sentence, &mut text) {
                    output.fail(format!("{failure}{}", hint(&failure)));
                }
                _ = output.write_all(text.as_bytes());
            }
        }
    })
}

impl Input for Vec<ConlluSentence> {
    fn first_bytes(&self) -> usize {
        self.first().map_or(0, ConlluSentence::size_in_bytes)
    }
}
