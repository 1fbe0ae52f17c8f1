//! How sure a dictionary is of each word of its best route.

use std::ops::Range;

use super::reader::{Reader, Step};
use super::route::for_each_span;
use crate::error::Result;
use crate::lattice::Lattice;
use crate::text::engine::hmm::Decoding;
use crate::text::scan::Segment;

/// The posteriors at one unit.
#[derive(Clone, Copy, Default)]
struct Shares {
    /// That a word starts here.
    boundary: f64,
    /// That the best suffix's first word does.
    word: f64,
}

/// Calls `each` with the words of a clause. A word has its posterior among the routes. One that the
/// HMM found has its posterior there, times that of a route leaving its characters single.
pub(super) fn weigh_clause<'g>(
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
    let mut shares = vec![Shares::default(); clause.len()];
    for (span, posterior) in lattice.posteriors()? {
        let start = span.range().start;
        shares[start].boundary += posterior;
        if span.range().len() == reader.positions[clause.start + start].len as usize {
            shares[start].word += posterior;
        }
    }

    let mut outcome = Ok(());
    reader.read(clause.clone(), |step| match step {
        Step::Word(units) => {
            let posterior = shares[units.start - clause.start].word;
            reader.word(units).into_iter().for_each(|word| each(word, posterior));
        }
        Step::ByRule(units, tag) => {
            let own = units.start - clause.start..units.end - clause.start;
            each(reader.word_by_rule(units, tag), all_single(&shares[own]));
        }
        Step::Unknown(units) if outcome.is_ok() => {
            let shares = &shares[units.start - clause.start..];
            let each = &mut |word, own: Range<usize>, in_hmm: f64| {
                each(word, in_hmm * all_single(&shares[own]));
            };
            outcome = hmm.cut_clause_with_confidence(request, run, units, decoding, each);
        }
        Step::Unknown(_) => {}
    });
    outcome
}

/// The posterior that a route leaves each of these units single, as the best does.
fn all_single(units: &[Shares]) -> f64 {
    let given_boundary = |at: &Shares| at.word / at.boundary.max(f64::MIN_POSITIVE);
    units[0].word * units[1..].iter().map(given_boundary).product::<f64>()
}
