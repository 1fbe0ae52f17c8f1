//! Indexing against tantivy-jieba. `HMMKIT_CORPORA` is a folder of Universal Dependencies files.

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use hmmkit::Registry;
use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, Segmenter, TagColumn, TantivyTokenizer};
use search::{Documents, register};
use tantivy::tokenizer::{Tokenizer, TokenizerManager};
use tantivy_jieba::JiebaTokenizer;

fn main() -> Result<()> {
    let file = Path::new(&std::env::var("HMMKIT_CORPORA")?).join("zh_gsdsimp-test.conllu");
    let sentences = CorpusFormat::Conllu(TagColumn::Upos).read(TextReader::open(file)?)?;
    let texts: Vec<_> = sentences.iter().map(|sentence| sentence.text()).collect();
    let jieba = Registry::new().load::<Segmenter>("jieba")?;

    let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..200 {
        ours = ours.min(seconds_to_index(&texts, TantivyTokenizer::for_search(&jieba))?);
        theirs = theirs.min(seconds_to_index(&texts, JiebaTokenizer::new())?);
    }
    println!(
        "hmmkit {:.1} ms, tantivy-jieba {:.1} ms: {:.2}x",
        ours * 1e3,
        theirs * 1e3,
        theirs / ours
    );
    Ok(())
}

fn seconds_to_index(texts: &[impl AsRef<str>], tokenizer: impl Tokenizer) -> Result<f64> {
    let start = Instant::now();
    let manager = TokenizerManager::new();
    register(&manager, tokenizer);
    Documents::index_with(texts, manager.clone(), &manager)?;
    Ok(start.elapsed().as_secs_f64())
}
