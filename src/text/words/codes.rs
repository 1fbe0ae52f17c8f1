//! Small numbers for the characters of a dictionary.

use std::cmp::Reverse;

const PAGE: usize = 128;

/// A character's rank by how often the words use it, from 1. One that they never use has 0.
///
/// With the common characters close together, a node's children pack tightly and share cache lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Code(pub u32);

#[derive(Clone, Debug)]
pub(super) struct Codes {
    /// Where each page of code points starts in `codes`. The unused ones share the first.
    pages: Vec<u32>,
    codes: Vec<Code>,
    /// By code.
    pub characters: Vec<char>,
}

impl Codes {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        // At first `codes` holds how often each character is used.
        let (mut pages, mut codes, mut characters) = (Vec::new(), vec![Code(0); PAGE], vec!['\0']);
        for c in words.flat_map(str::chars) {
            let page = c as usize / PAGE;
            if pages.len() <= page {
                pages.resize(page + 1, 0);
            }
            if pages[page] == 0 {
                pages[page] = codes.len() as u32;
                codes.resize(codes.len() + PAGE, Code(0));
            }
            let uses = &mut codes[pages[page] as usize + c as usize % PAGE].0;
            if *uses == 0 {
                characters.push(c);
            }
            *uses = uses.saturating_add(1);
        }
        let place = |c: char| pages[c as usize / PAGE] as usize + c as usize % PAGE;
        characters[1..].sort_by_cached_key(|&c| Reverse(codes[place(c)]));
        (1..).zip(&characters[1..]).for_each(|(rank, &c)| codes[place(c)] = Code(rank));
        codes.shrink_to_fit();
        Self { pages, codes, characters }
    }

    #[inline(always)]
    pub fn of(&self, c: char) -> Code {
        let page = self.pages.get(c as usize / PAGE).copied().unwrap_or(0);
        self.codes[page as usize + c as usize % PAGE]
    }
}
