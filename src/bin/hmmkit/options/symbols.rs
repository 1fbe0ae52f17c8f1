//! Splitting a line into symbols.

use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Args;

use crate::context::TextModel;
use crate::report::note;

#[derive(Args, Clone, Copy)]
pub struct Splitting {
    /// Take each character as a symbol, instead of splitting at white space
    #[arg(long)]
    chars: bool,
}

impl Splitting {
    /// With `--chars`, white space inside a line is a symbol, unless `model` does not know it.
    pub fn split<'l>(
        self,
        line: &'l str,
        model: Option<&TextModel>,
    ) -> impl Iterator<Item = &'l str> + Clone {
        let (words, characters) = if self.chars { ("", line.trim()) } else { (line, "") };
        let characters = characters.split_inclusive(|_| true).filter(move |character| {
            !character.starts_with(char::is_whitespace)
                || model.is_none_or(|m| m.symbol_index(*character).is_some())
        });
        words.split_whitespace().chain(characters)
    }

    /// Warns before a model of characters learns whole words as new symbols.
    pub fn check_against<'l>(self, model: &TextModel, lines: impl Iterator<Item = &'l str>) {
        let mut words = lines.flat_map(str::split_whitespace);
        if self.misses_chars(model) && words.any(|word| word.chars().nth(1).is_some()) {
            note(
                "warning: the model's symbols are single characters, and these are not: try --chars",
            );
        }
    }

    fn misses_chars(self, model: &TextModel) -> bool {
        !self.chars && model.symbols().all(|symbol| symbol.chars().count() == 1)
    }
}

/// Counts the symbols that a model did not know, to say so once.
#[derive(Default)]
pub struct UnknownCount(AtomicUsize);

impl UnknownCount {
    pub fn add(&self, count: usize) {
        if count > 0 {
            self.0.fetch_add(count, Ordering::Relaxed);
        }
    }

    pub fn add_among<'l>(&self, symbols: impl Iterator<Item = &'l str>, model: &TextModel) {
        self.add(symbols.filter(|&symbol| model.symbol_index(symbol).is_none()).count());
    }

    pub fn report(self, model: &TextModel, splitting: Splitting) {
        let symbols = match self.0.into_inner() {
            0 => return,
            1 => "1 symbol was".into(),
            count => format!("{count} symbols were"),
        };
        let wants_chars = splitting.misses_chars(model);
        let hint =
            if wants_chars { "; its symbols are single characters, so try --chars" } else { "" };
        note(format_args!("{symbols} unknown to the model, and scored at the floor{hint}"));
    }
}
