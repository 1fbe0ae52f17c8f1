//! Folding: giving text that looks the same one spelling.
//!
//! It has two levels. [`Folding::fold`] rewrites a text where the spelling would change how it is cut,
//! which is rare. [`fold_quote`], [`loose`] and [`simplified_code_point`] map one character to another,
//! and are applied where characters are looked up, so no text is copied for them.

mod characters;
mod folded;
mod folding;
mod han;
mod lines;

pub(super) use self::characters::{fold_quote, loose, loose_form, lower_case};
pub(super) use self::folded::Folded;
pub(super) use self::folding::{Folding, KEYCAP, QUOTES, fold_word, quotes_like};
pub(super) use self::han::{simplified, simplified_code_point};
pub(super) use self::lines::{
    is_blank, is_line_break, is_seamless, is_unspaced, paragraph_end, unwrap_lines, unwrapped,
};
