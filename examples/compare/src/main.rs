//! hmmkit and its peers on the same input in the same run. Start it with `examples/compare/run`.

mod annotating;
mod chinese;
mod cliffs;
mod command;
mod dense;
mod dictionary;
mod growth;
mod large;
mod lattices;
mod logits;
mod pruning;
mod python;
mod serving;
mod tagging;
mod timing;
mod trained;

#[expect(dead_code, reason = "the example's own `main`")]
#[path = "../../mecab.rs"]
mod mecab;
#[expect(dead_code, reason = "the example's own `main`")]
#[path = "../../unigram.rs"]
mod unigram;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use hmmkit::Registry;
use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, Sentence, TagColumn};

type Section = fn(&Bench) -> Result<()>;

const SECTIONS: &[(&str, Section)] = &[
    ("jieba", dictionary::cutting),
    ("texts", dictionary::other_texts),
    ("jieba-load", dictionary::loading),
    ("keywords", dictionary::keywords),
    ("seg", chinese::segmenting),
    ("pos", chinese::part_of_speech),
    ("export", chinese::export),
    ("cliffs", cliffs::chinese),
    ("tagger-cliffs", cliffs::tagger),
    ("unigram", lattices::unigram),
    ("mecab", lattices::mecab),
    ("dense", dense::algorithms),
    ("logits", logits::decoding),
    ("pruning", pruning::top_k),
    ("bigram", large::bigram),
    ("lattice-pruning", large::lattice_pruning),
    ("span-tags", large::span_tags),
    ("ring", large::ring),
    ("threads", dense::threads),
    ("cut", command::cut),
    ("start", command::start),
    ("growth", growth::long_sequences),
    ("stream", growth::stream),
    ("load", growth::loading),
    ("tagging", tagging::english),
    ("documents", annotating::documents),
    ("serving", serving::loading),
    ("trained", trained::segmenting),
    ("python", python::binding),
];

/// What every section works from.
pub struct Bench {
    corpora: PathBuf,
    registry: Registry,
}

impl Bench {
    fn treebank(&self, name: &str) -> Result<Vec<Sentence>> {
        let file = self.corpora.join(format!("{name}.conllu"));
        Ok(CorpusFormat::Conllu(TagColumn::Upos).read(TextReader::open(file)?)?)
    }

    /// Sentences of Chinese, with their punctuation, numbers and Latin words.
    fn chinese(&self) -> Result<Vec<String>> {
        let sentences =
            [self.treebank("zh_gsdsimp-dev")?, self.treebank("zh_gsdsimp-test")?].concat();
        Ok(sentences.iter().map(|sentence| sentence.text().to_owned()).collect())
    }

    /// A million characters of news that do not repeat, a paragraph a line.
    fn news(&self) -> Result<Vec<String>> {
        Ok(python::Python::start()?.run("news", &serde_json::json!({}))?.1)
    }

    /// The lines of a file in the folder `texts`, which lies beside that of the corpora.
    fn text(&self, name: &str) -> Result<Vec<String>> {
        let file = self.corpora.join(format!("../texts/{name}.txt"));
        Ok(TextReader::open(file)?.read_to_string()?.lines().map(String::from).collect())
    }

    /// The runs of Han in the sentences.
    fn clauses(&self) -> Result<Vec<String>> {
        let text = self.chinese()?.join(" ");
        let runs = text.split(|c| !('\u{4e00}'..='\u{9fd5}').contains(&c));
        Ok(runs.filter(|run| !run.is_empty()).map(String::from).collect())
    }
}

fn setting(name: &str) -> Result<String> {
    std::env::var(name).with_context(|| format!("{name} is not set: use examples/compare/run"))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let bench = |corpora: &str| Bench { corpora: corpora.into(), registry: Registry::new() };
    // The flags run this program again, for what needs a process of its own.
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--jieba-rs-cut", model, file] => command::cut_with_jieba_rs(model, Path::new(file)),
        ["--first-token", library] => dictionary::first_token_here(library),
        ["--bigram"] => large::bigram_here(),
        ["--load-tagger", file] => large::load_tagger_here(file),
        ["--serve", files @ ..] => serving::serve_here(files),
        ["--measure", corpora, job, model, len] => {
            growth::measure_here(&bench(corpora), job, model, len.parse()?)
        }
        [corpora, chosen @ ..]
            if chosen.iter().all(|name| SECTIONS.iter().any(|section| section.0 == *name)) =>
        {
            rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
            for (name, section) in
                SECTIONS.iter().filter(|section| chosen.is_empty() || chosen.contains(&section.0))
            {
                println!("\n## {name}");
                section(&bench(corpora))?;
            }
            Ok(())
        }
        _ => bail!(
            "usage: run CORPORA [SECTION...], from {:?}",
            Vec::from_iter(SECTIONS.iter().map(|section| section.0))
        ),
    }
}
