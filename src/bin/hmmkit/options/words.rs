//! The options that name word lists.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use hmmkit::ErrorKind;
use hmmkit::format::Encoding;
use hmmkit::text::UserWords;

use crate::context::Context;

#[derive(Args)]
pub struct WordLists {
    /// A word list, as `word [frequency] [tag]` on each line [repeatable]
    #[arg(long, value_name = "FILE")]
    words: Vec<PathBuf>,
    /// The encoding of the word lists, whatever --encoding says [default: utf-8]
    #[arg(long, value_name = "LABEL", requires = "words")]
    words_encoding: Option<Encoding>,
}

impl WordLists {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn read(&self, context: &Context) -> Result<Vec<(&Path, UserWords)>> {
        let read = |file: &Path| {
            let reader =
                context.open(Some(file))?.encoding(self.words_encoding.unwrap_or_default());
            UserWords::read(reader).map_err(|error| match error.kind() {
                ErrorKind::Encoding => {
                    anyhow::anyhow!("{error}; name the text's encoding with --words-encoding")
                }
                _ => error.into(),
            })
        };
        self.words.iter().map(|file| Ok((file.as_path(), read(file)?))).collect()
    }
}
