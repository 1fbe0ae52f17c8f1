//! Numbered documents in a tantivy index.

use std::collections::BTreeSet;

use hmmkit::text::{Segmenter, TantivyTokenizer};
use tantivy::collector::DocSetCollector;
use tantivy::directory::RamDirectory;
use tantivy::query::{BooleanQuery, Occur, PhraseQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::snippet::SnippetGenerator;
use tantivy::tokenizer::{LowerCaser, TextAnalyzer, Tokenizer, TokenizerManager};
use tantivy::{Index, Result, Searcher, Term, doc};

const TOKENIZER: &str = "words";
const MEMORY_BYTES: usize = 100 << 20;

pub struct Documents {
    searcher: Searcher,
    body: Field,
    for_queries: TextAnalyzer,
}

impl Documents {
    /// Indexes sub-words too. Positions count characters, so a phrase may end inside a word.
    pub fn index(texts: &[impl AsRef<str>], segmenter: &Segmenter) -> Result<Self> {
        let for_documents = TokenizerManager::new();
        let for_queries = TokenizerManager::new();
        let tokenizer = TantivyTokenizer::for_search(segmenter).with_character_positions();
        tokenizer.set_up(&for_documents, &for_queries, register);
        Self::index_with(texts, for_documents, &for_queries)
    }

    /// Indexes with any tokenizers that were given to [`register`].
    pub fn index_with(
        texts: &[impl AsRef<str>],
        for_documents: TokenizerManager,
        for_queries: &TokenizerManager,
    ) -> Result<Self> {
        let indexing = TextFieldIndexing::default()
            .set_tokenizer(TOKENIZER)
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let mut schema = Schema::builder();
        let body =
            schema.add_text_field("body", TextOptions::default().set_indexing_options(indexing));

        // One segment keeps the documents in order, so tantivy's numbers are the texts' own.
        let index = Index::builder().schema(schema.build()).tokenizers(for_documents);
        let mut writer = index.single_segment_index_writer(RamDirectory::create(), MEMORY_BYTES)?;
        for text in texts {
            writer.add_document(doc!(body => text.as_ref()))?;
        }
        let searcher = writer.finalize()?.reader()?.searcher();
        let for_queries = for_queries.get(TOKENIZER).expect("a tokenizer for queries");
        Ok(Self { searcher, body, for_queries })
    }

    /// A query for documents that hold all the words of `text`.
    pub fn all_words(&mut self, text: &str) -> Box<dyn Query> {
        let required = |(_, term)| -> (Occur, Box<dyn Query>) {
            (Occur::Must, Box::new(TermQuery::new(term, IndexRecordOption::Basic)))
        };
        Box::new(BooleanQuery::new(self.terms(text).into_iter().map(required).collect()))
    }

    /// A query for documents that hold them side by side, in order.
    pub fn phrase(&mut self, text: &str) -> Box<dyn Query> {
        match self.terms(text) {
            terms if terms.len() > 1 => Box::new(PhraseQuery::new_with_offset(terms)),
            _ => self.all_words(text),
        }
    }

    /// The indices of the texts that match.
    pub fn find(&self, query: &dyn Query) -> Result<BTreeSet<usize>> {
        let found = self.searcher.search(query, &DocSetCollector)?;
        Ok(found.into_iter().map(|address| address.doc_id as usize).collect())
    }

    pub fn snippets(&self, query: &dyn Query) -> Result<SnippetGenerator> {
        SnippetGenerator::create(&self.searcher, query, self.body)
    }

    fn terms(&mut self, text: &str) -> Vec<(usize, Term)> {
        let mut terms = Vec::new();
        self.for_queries.token_stream(text).process(&mut |token| {
            terms.push((token.position, Term::from_field_text(self.body, &token.text)));
        });
        terms
    }
}

/// Registers a tokenizer with the filters that documents and queries share.
pub fn register(manager: &TokenizerManager, tokenizer: impl Tokenizer) {
    manager.register(TOKENIZER, TextAnalyzer::builder(tokenizer).filter(LowerCaser).build());
}
