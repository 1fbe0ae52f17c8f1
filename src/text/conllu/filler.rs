//! A tagger's tags in a CoNLL-U file.

use std::io::Read;

use crate::error::{Error, Result};
use crate::format::TextReader;
use crate::text::corpus::{Batches, Filling};
use crate::text::tagger::Wanted;
use crate::text::{ConlluSentence, CorpusColumn, Morphology, TaggerWorker, Word};

/// Copies CoNLL-U with one column filled by a tagger. Reading and filling are two steps, so that
/// clones of a filler can share a file's sentences among threads.
///
/// ```
/// use hmmkit::format::TextReader;
/// use hmmkit::text::{ConlluFiller, Sentence, Tagger};
///
/// let tagger = Tagger::train(&[Sentence::tagged([("Hello", "INTJ")])])?;
/// let file = TextReader::new("1\tHello\t_\t_\t_\t_\t_\t_\t_\t_".as_bytes());
/// let mut filler = ConlluFiller::new(tagger.worker());
/// let mut output = String::new();
/// for batch in filler.read(file) {
///     for sentence in batch? {
///         let failures = filler.fill(sentence, &mut output);
///         assert!(failures.is_empty());
///     }
/// }
/// assert_eq!(output, "1\tHello\t_\tINTJ\t_\t_\t_\t_\t_\t_\n");
/// # Ok::<(), hmmkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConlluFiller<'t> {
    worker: TaggerWorker<'t>,
    column: CorpusColumn,
    wanted: Wanted,
    morphology: Option<&'t Morphology>,
}

impl<'t> ConlluFiller<'t> {
    /// Fills the column that the tagger learned from, with `worker`'s options.
    pub fn new(worker: TaggerWorker<'t>) -> Self {
        Self {
            column: worker.tagger.conllu_column(),
            worker,
            wanted: Wanted::Tags,
            morphology: None,
        }
    }

    /// Fills `column` instead.
    #[must_use]
    pub fn column(self, column: CorpusColumn) -> Self {
        Self { column, ..self }
    }

    /// Also puts each tag's posterior probability in MISC, as `Confidence=0.9876`.
    #[must_use]
    pub fn with_confidence(self) -> Self {
        Self { wanted: Wanted::Confidence, ..self }
    }

    /// Also fills those of LEMMA, XPOS and FEATS that `morphology` has learned.
    #[must_use]
    pub fn with_morphology(self, morphology: &'t Morphology) -> Self {
        Self { morphology: Some(morphology), ..self }
    }

    /// The sentences of a file in batches, as their lines arrive. A batch may be empty.
    ///
    /// It ends with an error if the rows lack a column that is to be filled, or if a sentence has
    /// over 500,000 lines or 64 MiB.
    pub fn read<R: Read>(
        &self,
        reader: TextReader<R>,
    ) -> impl Iterator<Item = Result<Vec<ConlluSentence>>> + use<R> {
        let batches = Batches::new(reader, self.column);
        if self.wanted == Wanted::Confidence { batches.needing_misc() } else { batches }
    }

    /// Appends `sentence` to `output`, filled, and returns its failures, each with its line.
    ///
    /// Every line has one in the output. A bad row is copied as it is, and so is a sentence that
    /// cannot be tagged. A line that could not be decoded is left blank.
    #[must_use]
    pub fn fill(&mut self, sentence: ConlluSentence, output: &mut String) -> Vec<Error> {
        sentence.fill(self.column, output, |rows| {
            let tagger = self.worker.tagger;
            let features =
                Vec::from_iter(rows.iter().map(|row| tagger.features_in(|index| row.cell(index))));
            let words = || rows.iter().filter_map(|row| row.word());
            let mut classes = Vec::new();
            let given =
                words().zip(&features).map(|(word, own)| Word::new(word).with_features(own));
            self.worker.classes(given, self.wanted, &mut classes)?;
            let mut fillings = Vec::from_iter(classes.into_iter().map(|(tag, p)| Filling {
                tag: tagger.tag_name(tag),
                confidence: (self.wanted == Wanted::Confidence).then_some(p),
                analysis: Default::default(),
            }));
            if let Some(morphology) = self.morphology {
                let analyses = morphology
                    .analyse(words().zip(fillings.iter().map(|filling| Some(filling.tag))))?;
                for (filling, analysis) in fillings.iter_mut().zip(&analyses) {
                    filling.analysis =
                        morphology.columns_of(analysis).map(|column| column.map(String::from));
                }
            }
            Ok(fillings)
        })
    }
}
