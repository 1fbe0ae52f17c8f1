//! N-best cuts of a clause by a B/M/E/S model.

use foldhash::HashSet;

use super::labeller::{Decoded, Decoding, Labeller, Stretch};
use crate::Score;
use crate::dense::NBest;
use crate::error::Result;
use crate::text::engine::interface::{Part, Request};
use crate::text::scan::Segment;

/// The search stops after this many paths in a row repeat an earlier cut. Exponentially many can, when
/// a deleted word is split into units that other paths leave single.
const MAX_REPEATS: usize = 1 << 12;

/// The paths of one stretch that are still to come.
#[derive(Clone, Debug)]
pub(crate) struct Paths<'g> {
    labeller: &'g Labeller,
    ranked: NBest<'g>,
    offsets: Vec<usize>,
    seen: HashSet<Vec<Segment<'g>>>,
}

impl<'g> Paths<'g> {
    /// Calls `each` with a part for every stretch of the observations.
    pub fn of(
        labeller: &'g Labeller,
        request: &Request<'_, 'g>,
        decoding: &mut Decoding,
        each: &mut dyn FnMut(Part<'g, Box<Self>>),
    ) -> Result<()> {
        labeller.for_each_stretch(request, decoding, &mut |stretch| {
            each(match stretch {
                Stretch::Undecodable(word, _) => Part::Fixed(word),
                Stretch::Decoded(Decoded { observations, units, end, decoder, .. }) => {
                    let input = observations.bind(&labeller.hmm, units.clone(), end);
                    let ranked = decoder.rank_paths(&input)?;
                    let offsets = observations.offsets(units).to_vec();
                    Part::Open(Box::new(Self {
                        labeller,
                        ranked,
                        offsets,
                        seen: HashSet::default(),
                    }))
                }
            });
            Ok(())
        })
    }

    /// The next cut that no earlier path gave.
    pub fn next(&mut self, request: &Request<'_, 'g>) -> Option<(Vec<Segment<'g>>, Score)> {
        self.ranked.by_ref().take(MAX_REPEATS).find_map(|path| {
            let mut words = Vec::new();
            self.labeller
                .read_path(request, &self.offsets, path.states(), &mut |word| words.push(word));
            self.seen.insert(words.clone()).then(|| (words, path.score()))
        })
    }
}
