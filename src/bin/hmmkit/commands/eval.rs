//! `hmmkit eval`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hmmkit::text::{CorpusReader, Segmenter, SegmenterReport, Sentence, Tagger, TaggerReport};
use serde_json::json;

use super::corpus::CorpusOptions;
use crate::context::Context;
use crate::report::{note, print};

const CONFUSIONS_SHOWN: usize = 10;

/// Measure a tagger's accuracy, or a segmenter's word and tag F1, on a labelled corpus
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit eval -m english.ron en_ewt-test.conllu")]
pub struct Eval {
    /// The labelled corpus
    gold: PathBuf,
    /// A tagger, a segmenter or a B/M/E/S model: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// Print one JSON object, with shares from 0 to 1
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    corpus: CorpusOptions,
}

impl Eval {
    pub fn run(&self, context: &Context) -> Result<()> {
        let text = if context.kind(&self.model)? == hmmkit::ModelKind::Tagger {
            let tagger = context.load::<Tagger>(&self.model)?;
            let reader = CorpusReader::tagged().expecting(tagger.column(), tagger.tags());
            let gold = self.corpus.read(context, &self.gold, reader)?;
            self.describe_tagging(&tagger.evaluate(&gold)?)?
        } else {
            let segmenter = context.load::<Segmenter>(&self.model)?;
            self.describe_cutting(&segmenter.evaluate(&self.gold_for(&segmenter, context)?)?)
        };
        print(&(text + "\n"))
    }

    /// A segmenter with tags is measured on its words alone if the corpus has no more than those.
    fn gold_for(&self, segmenter: &Segmenter, context: &Context) -> Result<Vec<Sentence>> {
        let read = |reader| self.corpus.read(context, &self.gold, reader);
        let Some(tagger) = segmenter.tagger() else { return read(CorpusReader::words()) };
        match read(CorpusReader::tagged().expecting(tagger.column(), tagger.tags())) {
            Err(error) if self.gold.is_file() => {
                let Ok(words) = read(CorpusReader::words()) else { return Err(error) };
                note(format_args!("tags are not scored: {error}"));
                Ok(words)
            }
            outcome => outcome,
        }
    }

    fn describe_tagging(&self, report: &TaggerReport) -> Result<String> {
        let confusions = report.confusions.iter().take(CONFUSIONS_SHOWN);
        if self.json {
            let confusions = confusions
                .map(|c| json!({"gold": c.gold, "predicted": c.predicted, "count": c.count}));
            let fields = json!({
                "accuracy": report.accuracy(),
                "words": report.words,
                "correct": report.correct,
                "unknown_accuracy": report.unknown_accuracy(),
                "unknown_words": report.unknown_words,
                "unknown_correct": report.unknown_correct,
                "confusions": confusions.collect::<Vec<_>>(),
            });
            return Ok(fields.to_string());
        }
        let mut text =
            format!("accuracy       {}", percent(report.accuracy(), report.correct, report.words));
        if let Some(accuracy) = report.unknown_accuracy() {
            write!(
                text,
                "\nunknown words  {}",
                percent(accuracy, report.unknown_correct, report.unknown_words)
            )?;
        }
        if !report.confusions.is_empty() {
            text += "\ncommonest confusions:";
        }
        for confusion in confusions {
            write!(
                text,
                "\n{:>7}  {} tagged as {}",
                confusion.count, confusion.gold, confusion.predicted
            )?;
        }
        Ok(text)
    }

    fn describe_cutting(&self, report: &SegmenterReport) -> String {
        if self.json {
            let mut fields = json!({
                "precision": report.precision(),
                "recall": report.recall(),
                "f1": report.f1(),
                "gold_words": report.gold_words,
                "predicted_words": report.predicted_words,
                "correct": report.correct,
            });
            if let Some(f1) = report.tag_f1() {
                (fields["tag_f1"], fields["correct_tags"]) =
                    (f1.into(), report.correct_tags.into());
            }
            return fields.to_string();
        }
        let tags = report.tag_f1().map(|f1| format!("\ntag F1     {:.2}%", 100.0 * f1));
        format!(
            "precision  {}\nrecall     {}\nF1         {:.2}%{}",
            percent(report.precision(), report.correct, report.predicted_words),
            percent(report.recall(), report.correct, report.gold_words),
            100.0 * report.f1(),
            tags.unwrap_or_default(),
        )
    }
}

fn percent(share: f64, part: usize, whole: usize) -> String {
    format!("{:.2}% ({part} of {whole})", 100.0 * share)
}
