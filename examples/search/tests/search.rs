//! The tokenizer inside tantivy. `HMMKIT_CORPORA` is a folder of Universal Dependencies files.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};

use hmmkit::Registry;
use hmmkit::format::TextReader;
use hmmkit::text::{CorpusFormat, Segmenter, TagColumn, TantivyTokenizer, UserWords};
use search::{Documents, register};
use tantivy::collector::Count;
use tantivy::query::QueryParser;
use tantivy::schema::{IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::TokenizerManager;
use tantivy::{Index, doc};
use tantivy_jieba::JiebaTokenizer;

static JIEBA: LazyLock<Arc<Segmenter>> = LazyLock::new(|| Registry::new().load("jieba").unwrap());

const TEXTS: [&str; 3] =
    ["小明毕业于中国科学院计算所", "科学院在中国。", "他用 Rust 写了<搜索引擎>"];

fn index(segmenter: &Segmenter, texts: &[impl AsRef<str>]) -> Documents {
    Documents::index(texts, segmenter).unwrap()
}

#[test]
fn a_phrase_runs_across_subwords() {
    let mut documents = index(&JIEBA, &TEXTS);
    for (phrase, expected) in
        [("中国 科学院", &[0][..]), ("学院 计算", &[0]), ("科学院 中国", &[]), ("用RUST写", &[2])]
    {
        let query = documents.phrase(phrase);
        assert_eq!(Vec::from_iter(documents.find(&query).unwrap()), expected, "{phrase}");
    }
}

/// The recipe of `docs/hosts.md`.
#[test]
fn the_query_parser_finds_a_part_of_a_word() -> tantivy::Result<()> {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("jieba")
        .set_index_option(IndexRecordOption::WithFreqsAndPositions);
    let mut schema = Schema::builder();
    let body = schema.add_text_field("body", TextOptions::default().set_indexing_options(indexing));
    let index = Index::create_in_ram(schema.build());
    let for_queries = TokenizerManager::default();
    let tokenizer = TantivyTokenizer::for_search(&JIEBA).with_character_positions();
    tokenizer.set_up(index.tokenizers(), &for_queries, |manager, tokenizer| {
        manager.register("jieba", tokenizer);
    });
    let mut writer = index.writer(50 << 20)?;
    writer.add_document(doc!(body => "中华人民共和国"))?;
    writer.commit()?;
    let searcher = index.reader()?.searcher();
    let parser = QueryParser::new(index.schema(), vec![body], for_queries);
    for (query, count) in [("人民共和", 1), ("中华人民", 1), ("共和国", 1), ("共和人民", 0)]
    {
        assert_eq!(searcher.search(&parser.parse_query(query)?, &Count)?, count, "{query}");
    }
    Ok(())
}

#[test]
fn a_snippet_marks_a_subword() {
    let mut documents = index(&JIEBA, &TEXTS);
    let query = documents.all_words("科学院");
    let snippet = documents.snippets(&query).unwrap().snippet(TEXTS[0]);
    assert_eq!(snippet.to_html(), "小明毕业于中国<b>科学院</b>计算所");
}

#[test]
fn a_snippet_holds_its_word_wherever_it_starts_or_ends() {
    // With parts at both ends, at the start only, and in the middle only.
    let words = ["科学院", "计算所", "甲科学乙"];
    let segmenter = JIEBA.with_words(&UserWords::new(words).unwrap()).unwrap();
    for word in words {
        let texts: Vec<String> =
            (1..160).map(|len| format!("{} {word}", "x".repeat(len))).collect();
        let mut documents = index(&segmenter, &texts);
        let query = documents.all_words(word);
        let snippets = documents.snippets(&query).unwrap();
        for text in &texts {
            assert!(
                snippets.snippet(text).to_html().ends_with(&format!("<b>{word}</b>")),
                "{text}"
            );
        }
    }
}

#[test]
fn a_query_is_text_and_gets_one_line() {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("documents.txt");
    std::fs::write(&file, format!("\u{feff}\r\n{}", TEXTS.join("\r\n"))).unwrap();
    let mut search = Command::new(env!("CARGO_BIN_EXE_search"));
    let mut search = search.arg(file).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let queries = "中国\n\n-小明 \"科学\n。\nrust^ (搜索\n中国 OR 搜索\n";
    search.stdin.take().unwrap().write_all(queries.as_bytes()).unwrap();
    assert_eq!(search.wait_with_output().unwrap().stdout, b"2 3\n\n2\n\n4\n\n");
}

#[test]
#[ignore = "needs the treebank"]
fn nouns_are_found_as_often_as_with_jieba() {
    let file = Path::new(&std::env::var("HMMKIT_CORPORA").unwrap()).join("zh_gsdsimp-test.conllu");
    let sentences =
        CorpusFormat::Conllu(TagColumn::Upos).read(TextReader::open(file).unwrap()).unwrap();
    let texts: Vec<_> = sentences.iter().map(|sentence| sentence.text()).collect();
    let mut nouns = Vec::new();
    for (at, sentence) in sentences.iter().enumerate() {
        let tagged = sentence.words().zip(sentence.tags());
        nouns.extend(
            tagged.filter(|(_, tag)| matches!(*tag, "NOUN" | "PROPN")).map(|(noun, _)| (at, noun)),
        );
    }
    let found = |mut documents: Documents| {
        let finds_its_sentence = |(at, noun): &&(usize, &str)| {
            let query = documents.all_words(noun);
            documents.find(&query).unwrap().contains(at)
        };
        nouns.iter().filter(finds_its_sentence).count()
    };
    let [for_documents, for_queries] = [true, false].map(|has_subwords| {
        let manager = TokenizerManager::new();
        register(&manager, JiebaTokenizer::with_search_mode(has_subwords));
        manager
    });
    let peer = Documents::index_with(&texts, for_documents, &for_queries);
    let (ours, theirs) = (found(index(&JIEBA, &texts)), found(peer.unwrap()));
    println!("of {} nouns, hmmkit finds {ours} and tantivy-jieba {theirs}", nouns.len());
    assert!(ours >= theirs && theirs > 0);
}
