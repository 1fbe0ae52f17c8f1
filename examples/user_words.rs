//! Adding a word, taking one away, forcing a boundary, and fixing a tag.

use hmmkit::text::{Segmenter, Sentence, Tagger, Text, Token, UserWord, UserWords, Word};
use hmmkit::{Registry, Result};

fn show(what: &str, tokens: Vec<Token>) {
    println!("{what}: {}", tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(" "));
}

fn main() -> Result<()> {
    let segmenter = Registry::new().load::<Segmenter>("jieba-tagged")?;
    let text = "我来到北京清华大学";
    show("plain", segmenter.cut(text));
    let added = segmenter.with_words(&UserWords::new([("来到北京", Some("v"))])?)?;
    show("with a word", added.cut(text));
    let removed = added.with_words(&UserWords::new([UserWord::new("清华大学").frequency(0)])?)?;
    show("without another", removed.cut(text));
    show("with a boundary", segmenter.cut(Text::new(text).split_at("我来".len())?));

    let corpus = [
        [("time", "NOUN"), ("flies", "VERB")],
        [("time", "NOUN"), ("passes", "VERB")],
        [("swat", "VERB"), ("flies", "NOUN")],
    ];
    let tagger = Tagger::train(&corpus.map(Sentence::tagged))?;
    println!("free: {:?}", tagger.tag(["time", "flies"])?);
    println!("fixed: {:?}", tagger.tag([Word::new("time"), Word::fixed("flies", "NOUN")])?);
    Ok(())
}
