//! Which characters go to a plain model's decoder, and as which symbols.

use std::sync::OnceLock;

use unicode_script::{Script, UnicodeScript};

use super::marks::is_grapheme_edge;
use crate::dense::Symbol;

const PAGE: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Class {
    Decoded(Symbol),
    /// Stays with the character before it, as an accent or a variation selector does.
    Joined,
    Space,
    Other,
}

/// A direct table from characters to classes. Each page is filled when a text first needs it.
#[derive(Clone, Debug)]
pub(super) struct Alphabet {
    /// Sorted by character.
    symbols: Vec<(char, Symbol)>,
    scripts: Vec<Script>,
    pages: Vec<OnceLock<Box<[Class; PAGE]>>>,
}

impl Alphabet {
    pub fn new(symbols: impl Iterator<Item = char>) -> Self {
        let mut symbols: Vec<_> = symbols.zip((0..).map(Symbol::new)).collect();
        symbols.sort_unstable();
        let mut scripts = Vec::new();
        for script in symbols.iter().map(|&(c, _)| script_of(c)) {
            if !matches!(script, Script::Common | Script::Inherited | Script::Unknown)
                && !scripts.contains(&script)
            {
                scripts.push(script);
            }
        }
        Self { symbols, scripts, pages: vec![OnceLock::new(); char::MAX as usize / PAGE + 1] }
    }

    #[inline]
    pub fn class(&self, c: char) -> Class {
        let number = c as usize / PAGE;
        self.pages[number].get_or_init(|| self.page(number))[c as usize % PAGE]
    }

    #[cold]
    fn page(&self, number: usize) -> Box<[Class; PAGE]> {
        let character = |at| char::from_u32((number * PAGE + at) as u32);
        Box::new(std::array::from_fn(|at| character(at).map_or(Class::Other, |c| self.classify(c))))
    }

    fn classify(&self, c: char) -> Class {
        let known = self
            .symbols
            .binary_search_by_key(&c, |entry| entry.0)
            .ok()
            .map(|at| self.symbols[at].1);
        let is_own_script = self.scripts.contains(&script_of(c));
        // A stray sign in a model of Han is no reason to join signs to words.
        let known = known.filter(|_| is_own_script || self.scripts != [Script::Han]);
        match known {
            _ if c.is_whitespace() => Class::Space,
            Some(symbol) => Class::Decoded(symbol),
            None if !is_grapheme_edge(&format!("a{c}"), 1) => Class::Joined,
            None if is_own_script => Class::Decoded(Symbol::UNKNOWN),
            None => Class::Other,
        }
    }
}

/// The two ideographic planes count as Han even where Unicode has yet to fill them.
pub(super) fn script_of(c: char) -> Script {
    match c {
        '\u{4e00}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' => Script::Han,
        _ => c.script(),
    }
}
