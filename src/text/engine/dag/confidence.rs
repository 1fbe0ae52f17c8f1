//! Posterior probabilities of the words on a dictionary's best route.

use std::ops::Range;

use super::reader::{Reader, Step};
use super::route::for_each_span;
use crate::error::Result;
use crate::lattice::Lattice;
use crate::text::engine::hmm::Decoding;
use crate::text::scan::Segment;

/// The posteriors at one unit.
#[derive(Clone, Copy, Default)]
struct UnitPosteriors {
    /// The posterior of a word boundary here.
    boundary: f64,
    /// The posterior of the word that the best route from here starts with.
    word: f64,
}

/// Calls `each` with each word of a clause and its posterior among all routes. For a word that the HMM
/// found, that is its posterior in the HMM times the probability that the route leaves its characters
/// single.
pub(super) fn clause_posteriors<'g>(
    reader: Reader<'_, 'g>,
    clause: Range<usize>,
    lattice: &mut Lattice<()>,
    decoding: &mut Option<Box<Decoding>>,
    each: &mut dyn FnMut(Segment<'g>, f64),
) -> Result<()> {
    let Reader { lexicon, hmm, request, run, .. } = reader;
    let mut spans = Vec::new();
    lattice.reset(clause.len());
    for (start, unit) in clause.clone().enumerate() {
        for_each_span(lexicon, request, run, unit, |end, score| spans.push((end, score)));
        for (end, score) in spans.drain(..) {
            lattice.push(start..end - clause.start, (), score)?;
        }
    }
    let mut posteriors = vec![UnitPosteriors::default(); clause.len()];
    for (span, posterior) in lattice.posteriors()? {
        let start = span.range().start;
        posteriors[start].boundary += posterior;
        if span.range().len() == reader.positions[clause.start + start].len as usize {
            posteriors[start].word += posterior;
        }
    }

    let mut outcome = Ok(());
    reader.read(clause.clone(), |step| match step {
        Step::Word(units) => {
            let posterior = posteriors[units.start - clause.start].word;
            reader.word(units).into_iter().for_each(|word| each(word, posterior));
        }
        Step::ByRule(units, tag) => {
            let own = units.start - clause.start..units.end - clause.start;
            each(reader.word_by_rule(units, tag), all_single(&posteriors[own]));
        }
        Step::Unknown(units) if outcome.is_ok() => {
            let posteriors = &posteriors[units.start - clause.start..];
            let each = &mut |word, own: Range<usize>, in_hmm: f64| {
                each(word, in_hmm * all_single(&posteriors[own]));
            };
            outcome = hmm.cut_clause_with_confidence(request, run, units, decoding, each);
        }
        Step::Unknown(_) => {}
    });
    outcome
}

/// The posterior that each of these units is a single-character word on the route.
fn all_single(units: &[UnitPosteriors]) -> f64 {
    let given_boundary = |at: &UnitPosteriors| at.word / at.boundary.max(f64::MIN_POSITIVE);
    units[0].word * units[1..].iter().map(given_boundary).product::<f64>()
}
