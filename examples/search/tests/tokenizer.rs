//! The manual's recipe, with tantivy's own query parser and snippets.

use std::sync::{Arc, LazyLock};

use hmmkit::Registry;
use hmmkit::text::{Segmenter, TantivyTokenizer};
use tantivy::collector::Count;
use tantivy::query::{PhraseQuery, QueryParser};
use tantivy::schema::{Schema, TEXT};
use tantivy::snippet::SnippetGenerator;
use tantivy::tokenizer::{
    LowerCaser, StopWordFilter, TextAnalyzer, Token, TokenStream, Tokenizer, TokenizerManager,
};
use tantivy::{Index, IndexWriter, Term, doc};

static JIEBA: LazyLock<Arc<Segmenter>> = LazyLock::new(|| Registry::new().load("jieba").unwrap());

fn tokens(mut tokenizer: TantivyTokenizer, text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    tokenizer.token_stream(text).process(&mut |token| tokens.push(token.clone()));
    tokens
}

#[test]
fn tokens_come_once_and_know_their_positions() {
    let show = |tokenizer| {
        let show =
            |token: &Token| format!("{}@{}+{}", token.text, token.position, token.position_length);
        Vec::from_iter(tokens(tokenizer, "“Rust 2024”，在科学院！去").iter().map(show)).join(" ")
    };
    let tokenizer = TantivyTokenizer::for_search(&JIEBA);
    assert_eq!(
        show(tokenizer.clone()),
        "rust@0+1 2024@1+1 在@2+1 科学@3+1 科学院@3+1 学院@3+1 去@4+1"
    );
    assert_eq!(
        show(tokenizer.clone().with_character_positions()),
        "rust@0+1 2024@1+1 在@2+1 科学@3+2 科学院@3+3 学院@4+2 去@6+1"
    );
    let found = tokens(tokenizer, "巴勒斯坦");
    assert_eq!(found.iter().filter(|token| token.text == "巴勒斯坦").count(), 1);
}

#[test]
fn phrases_prefixes_and_capitals_are_found() -> tantivy::Result<()> {
    let modes = [(TantivyTokenizer::new(&JIEBA), 0), (TantivyTokenizer::for_search(&JIEBA), 1)];
    for (tokenizer, by_subwords) in modes {
        let mut schema = Schema::builder();
        let body = schema.add_text_field("body", TEXT);
        let index = Index::create_in_ram(schema.build());
        let for_queries = TokenizerManager::default();
        tokenizer.set_up(index.tokenizers(), &for_queries, |manager, tokenizer| {
            manager
                .register("default", TextAnalyzer::builder(tokenizer).filter(LowerCaser).build());
        });
        let mut writer: IndexWriter = index.writer_with_num_threads(1, 20 << 20)?;
        writer.add_document(doc!(body => "我们喜欢北京烤鸭，中国科学院使用RUST"))?;
        writer.commit()?;
        let searcher = index.reader()?.searcher();
        let parser = QueryParser::new(index.schema(), vec![body], for_queries);
        for (query, hits) in [
            ("Rust", 1),
            ("\"我们 喜欢 北\"*", 1),
            ("\"北京烤鸭 中国科学院 使\"*", 1),
            ("\"喜欢 我们 北\"*", 0),
            ("\"科学院 使用\"", by_subwords),
            ("\"中国 科学院\"~1", by_subwords),
        ] {
            assert_eq!(searcher.search(&parser.parse_query(query)?, &Count)?, hits, "{query}");
        }
        let terms =
            ["喜欢", "北京烤鸭", "中国科学院"].map(|word| Term::from_field_text(body, word));
        assert_eq!(searcher.search(&PhraseQuery::new(terms.to_vec()), &Count)?, 1);
    }
    Ok(())
}

#[test]
fn a_snippet_marks_its_term_under_any_filter_and_size() {
    let body = Schema::builder().add_text_field("body", TEXT);
    let tokenizer = TantivyTokenizer::for_search(&JIEBA);
    for text in ["迄今为止", "在中华人民共和国", "巴勒斯坦的科学院"] {
        let words =
            Vec::from_iter(tokens(tokenizer.clone(), text).into_iter().map(|token| token.text));
        for stopped in 0..1 << words.len() {
            let (stop_words, kept): (Vec<_>, Vec<_>) =
                words.iter().enumerate().partition(|(at, _)| stopped >> at & 1 == 1);
            let filter =
                StopWordFilter::remove(stop_words.into_iter().map(|(_, word)| word.clone()));
            let analyzer = TextAnalyzer::builder(tokenizer.clone()).filter(filter).build();
            for (_, term) in kept {
                for size in 0..=text.len() {
                    let terms = [(term.clone(), 1.0)].into();
                    let snippets = SnippetGenerator::new(terms, analyzer.clone(), body, size);
                    let html = snippets.snippet(text).to_html();
                    assert!(html.contains(&format!("<b>{term}")), "{term} in {size} bytes: {html}");
                }
            }
        }
    }
}
