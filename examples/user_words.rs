//! Keeping known words whole, forcing a boundary, and fixing a tag.

use hmmkit::text::{Segmenter, Sentence, Tagger, Text, Token, UserWords, Word};
use hmmkit::{Registry, Result};

fn show(what: &str, tokens: Vec<Token>) {
    println!("{what}: {}", tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(" "));
}

fn main() -> Result<()> {
    let segmenter = Registry::new().load::<Segmenter>("jieba-pos")?;
    let (mut worker, text) = (segmenter.worker(), "我来到北京清华大学");
    let words = UserWords::new([("来到", Some("v")), ("北京清华", None)])?;
    show("plain", worker.cut(text));
    show("with a word list", worker.cut(words.mark(text)));
    show("with a boundary", worker.cut(Text::new(text).split_at("我来到北京清华".len())?));

    let tagger = Tagger::train(&[
        Sentence::tagged([("time", "NOUN"), ("flies", "VERB")]),
        Sentence::tagged([("time", "NOUN"), ("passes", "VERB")]),
        Sentence::tagged([("time", "VERB"), ("flies", "NOUN")]),
    ])?;
    println!("free: {:?}", tagger.worker().tag(["time", "flies"])?);
    println!(
        "fixed: {:?}",
        tagger.worker().tag([Word::fixed("time", "VERB"), Word::new("flies")])?
    );
    Ok(())
}
