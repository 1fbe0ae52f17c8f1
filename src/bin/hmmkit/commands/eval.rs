//! `hmmkit eval`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hmmkit::text::{
    Confusion, CorpusReader, EntityReport, Segmenter, SegmenterReport, Sentence, Tagger,
    TaggerReport,
};
use serde_json::{Value, json};

use crate::context::Context;
use crate::options::CorpusOptions;
use crate::report::{note, print};

const CONFUSIONS_SHOWN: usize = 10;

/// Measure a tagger's accuracy and entity F1, or a segmenter's F1 for all that it has learned, on a labelled corpus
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
            let reader = CorpusReader::tagged().for_tagger(&tagger);
            let gold = self.corpus.read(context, &self.gold, reader)?;
            self.describe_tagging(&tagger.evaluate(&gold)?)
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
        match read(CorpusReader::tagged_words().for_tagger(tagger)) {
            Err(error) if self.gold.is_file() => {
                let Ok(words) = read(CorpusReader::words()) else { return Err(error) };
                note(format_args!("tags are not scored: {error}"));
                Ok(words)
            }
            outcome => outcome,
        }
    }

    fn describe_tagging(&self, report: &TaggerReport) -> String {
        let confusions = report.confusions.iter().take(CONFUSIONS_SHOWN);
        if self.json {
            let confusions = confusions
                .map(|c| json!({"gold": c.gold, "predicted": c.predicted, "count": c.count}));
            let mut fields = json!({
                "accuracy": report.accuracy(),
                "words": report.words,
                "correct": report.correct,
                "unknown_accuracy": report.unknown_accuracy(),
                "unknown_words": report.unknown_words,
                "unknown_correct": report.unknown_correct,
                "confusions": confusions.collect::<Vec<_>>(),
            });
            if let Some(entities) = &report.entities {
                add_entities(&mut fields, entities);
            }
            return fields.to_string();
        }
        let mut text = report.entities.as_ref().map(describe_entities).unwrap_or_default();
        text += "accuracy       ";
        text += &percent(report.accuracy(), report.correct, report.words);
        if let Some(accuracy) = report.unknown_accuracy() {
            text += "\nunknown words  ";
            text += &percent(accuracy, report.unknown_correct, report.unknown_words);
        }
        if !report.confusions.is_empty() {
            text += "\ncommonest confusions:";
        }
        for Confusion { gold, predicted, count, .. } in confusions {
            text += &format!("\n{count:>7}  {gold} tagged as {predicted}");
        }
        text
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
            for (name, count_name, f1, count) in columns(report) {
                if let Some(f1) = f1 {
                    fields[format!("{name}_f1")] = f1.into();
                    fields[count_name] = count.into();
                }
            }
            if let Some(f1) = report.sentence_f1 {
                fields["sentence_f1"] = f1.into();
            }
            return fields.to_string();
        }
        let mut text = format!(
            "precision  {}\nrecall     {}\nF1         {:.2}%",
            percent(report.precision(), report.correct, report.predicted_words),
            percent(report.recall(), report.correct, report.gold_words),
            100.0 * report.f1(),
        );
        let others = columns(report).map(|(name, _, f1, _)| (name, f1));
        for (name, f1) in others.into_iter().chain([("sentence", report.sentence_f1)]) {
            if let Some(f1) = f1 {
                text += &format!("\n{:<10} {:.2}%", format!("{name} F1"), 100.0 * f1);
            }
        }
        text
    }
}

/// Each column's name, the name of its count in JSON, its F1 and its count of right words.
fn columns(
    report: &SegmenterReport,
) -> [(&'static str, &'static str, Option<f64>, Option<usize>); 4] {
    [
        ("tag", "correct_tags", report.tag_f1(), report.correct_tags),
        ("xpos", "correct_xpos", report.xpos_f1(), report.correct_xpos),
        ("feats", "correct_feats", report.feats_f1(), report.correct_feats),
        ("lemma", "correct_lemmas", report.lemma_f1(), report.correct_lemmas),
    ]
}

fn add_entities(fields: &mut Value, entities: &EntityReport) {
    let total = entities.total();
    fields["entity_precision"] = total.precision().into();
    fields["entity_recall"] = total.recall().into();
    fields["entity_f1"] = total.f1().into();
    fields["gold_entities"] = total.gold.into();
    fields["predicted_entities"] = total.predicted.into();
    fields["correct_entities"] = total.correct.into();
    fields["entity_types"] = json!({});
    for (kind, counts) in &entities.by_type {
        fields["entity_types"][kind] = json!({
            "precision": counts.precision(),
            "recall": counts.recall(),
            "f1": counts.f1(),
            "gold": counts.gold,
            "predicted": counts.predicted,
            "correct": counts.correct,
        });
    }
}

fn describe_entities(entities: &EntityReport) -> String {
    let total = entities.total();
    let mut text = format!(
        "entity precision  {}\nentity recall     {}\nentity F1         {:.2}%\n",
        percent(total.precision(), total.correct, total.predicted),
        percent(total.recall(), total.correct, total.gold),
        100.0 * total.f1(),
    );
    text += "  precision   recall       F1  entities  type\n";
    for (kind, counts) in &entities.by_type {
        let [precision, recall, f1] =
            [counts.precision(), counts.recall(), counts.f1()].map(|share| 100.0 * share);
        text += &format!("{precision:>10.2}%{recall:>8.2}%{f1:>8.2}%{:>10}  {kind}\n", counts.gold);
    }
    text
}

fn percent(share: f64, part: usize, whole: usize) -> String {
    format!("{:.2}% ({part} of {whole})", 100.0 * share)
}
