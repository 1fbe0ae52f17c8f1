//! A trained segmenter: its file, and the scorer that is made of it.

use std::marker::PhantomData;
use std::ops::Range;

use super::file::SegmenterFile;
use super::scorer::{Scorer, Scratch};
use super::units::Rules;
use crate::dense::{Hmm, State};
use crate::error::Result;
use crate::format::document::{self, SEGMENTER_VERSION};
use crate::score::Scale;
use crate::text::annotate::tagging::Tagging;
use crate::text::engine::hmm::states::Bmes;
use crate::text::legacy::segmenter as v1;
use crate::text::scan::rules::stands_alone;
use crate::text::segmenter::text::Text;

/// A longer stretch without white space is divided, so that memory does not follow its length.
const LONGEST_RUN: usize = 1 << 18;
/// So far past that length is searched for punctuation to divide it at.
const SEARCHED: usize = 1 << 12;

pub(crate) struct Trained {
    version: Version,
    pub tagging: Option<Box<Tagging>>,
}

enum Version {
    Current(Box<(SegmenterFile, Scorer)>),
    V1(Box<v1::Scorer>),
}

/// The four places, with every legal move equally good and the rest impossible.
pub(crate) fn legal_moves() -> Result<Hmm> {
    let states = |wanted: fn(Bmes) -> bool| {
        Bmes::ALL
            .into_iter()
            .filter(move |&place| wanted(place))
            .map(|place| (State::new(place as usize), 0.0))
    };
    let builder =
        Hmm::builder(4, 0).scale(Scale::Log).start(states(Bmes::opens)).end(states(Bmes::closes));
    let with_moves = Bmes::ALL.into_iter().fold(builder, |builder, from| {
        let to = states(if from.closes() { Bmes::opens } else { |place| !place.opens() });
        builder.transition(State::new(from as usize), to)
    });
    with_moves.build()
}

impl Trained {
    pub fn new(file: SegmenterFile) -> Result<Self> {
        let scorer = Scorer::new(&file)?;
        let tagging = file.tagging.as_ref().map(Tagging::new).transpose()?.map(Box::new);
        Ok(Self { version: Version::Current(Box::new((file, scorer))), tagging })
    }

    /// Calls `each` with the offset and the scores of every unit in the first stretch of `bytes`
    /// that has no white space, and says where that ends.
    #[inline]
    pub fn score(
        &self,
        text: &Text,
        bytes: Range<usize>,
        scratch: &mut Scratch,
        each: impl FnMut(usize, [f64; 4]),
    ) -> Option<usize> {
        let chunk = first_chunk(text, bytes)?;
        let parts = text.parts(chunk.clone());
        match &self.version {
            Version::Current(model) => model.1.score(text.text, parts, scratch, each),
            Version::V1(scorer) => scorer.score(text.text, parts, each),
        }
        Some(chunk.end)
    }

    /// Calls `each` with the words of a text without marks, as a decoder with the default options
    /// would find them. A segmenter of version 1 cannot, and says so.
    #[inline(never)]
    pub fn cut_plainly(
        &self,
        text: &Text,
        scratch: &mut Scratch,
        mut each: impl FnMut(Range<usize>),
    ) -> bool {
        let Version::Current(model) = &self.version else { return false };
        let mut at = 0;
        while let Some(chunk) = first_chunk(text, at..text.text.len()) {
            at = chunk.end;
            model.1.cut(text.text, chunk, scratch, &mut each);
        }
        true
    }

    pub fn from_ron(text: &str) -> Result<Self> {
        if (2..=SEGMENTER_VERSION).contains(&document::version_of(text)) {
            return Self::new(document::parse(text, "Segmenter", PhantomData)?);
        }
        let scorer = v1::Scorer::new(document::parse(text, "Segmenter", PhantomData)?)?;
        Ok(Self { version: Version::V1(Box::new(scorer)), tagging: None })
    }

    pub fn to_ron(&self) -> Result<String> {
        match &self.version {
            Version::Current(model) => document::print(&model.0),
            Version::V1(scorer) => document::print(&scorer.file),
        }
    }
}

fn first_chunk(text: &Text, bytes: Range<usize>) -> Option<Range<usize>> {
    let rest = text.text[bytes.clone()].trim_start();
    let start = bytes.end - rest.len();
    let len = match find_space_or_limit(rest) {
        None => rest.len(),
        Some(at) if rest[at..].starts_with(char::is_whitespace) => at,
        Some(at) => {
            let end = start + at + len_to_divide(&rest[at..]);
            text.span_over(end - 1).map_or(end, |span| span.bytes.end) - start
        }
    };
    (len > 0).then_some(start..start + len)
}

/// The first white space, or else the first character past [`LONGEST_RUN`].
#[inline]
fn find_space_or_limit(text: &str) -> Option<usize> {
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        at += match byte {
            _ if at >= LONGEST_RUN => return Some(at),
            // The first bytes of Han, among which there is no white space.
            0xe4..=0xef => 3,
            _ => match text[at..].chars().next()? {
                c if c.is_whitespace() => return Some(at),
                c => c.len_utf8(),
            },
        };
    }
    None
}

/// Up to white space or full-width punctuation if there is any near, and otherwise one unit.
fn len_to_divide(text: &str) -> usize {
    let mut near = text.char_indices().take(SEARCHED).skip(1);
    let found = near.find(|&(at, c)| c.is_whitespace() || stands_alone(text, at));
    found.map_or_else(|| Rules::default().first_unit(text).0.len(), |(at, _)| at)
}
