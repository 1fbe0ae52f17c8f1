//! What reading RON and JSON have in common: the memory it takes, and its errors.

use crate::error::{Error, Result, error};
use crate::io::count_bytes;
use crate::memory;

/// What an entry of a model takes at most: as given, sorted, and by symbol.
pub(crate) const ENTRY_BYTES: u64 = 80;

/// What a label takes at most, beside its text: in a row, in the lookups, and in the tables.
pub(crate) const LABEL_BYTES: u64 = 256;

/// Refuses `text` if its entries, which commas part, would not fit at `entry_bytes` each.
pub(crate) fn check_memory(text: &str, entry_bytes: u64) -> Result<()> {
    let entries = count_bytes(text, b',') as u64;
    // An ordinary entry is short. Text beyond that may be labels, each of which is held thrice.
    let labels = (text.len() as u64).saturating_sub(32 * entries);
    memory::check(entries * entry_bytes + 3 * labels)
}

/// The error for a parser's `message`. `ahead` is the text at which it stopped.
pub(crate) fn parse_error(message: &str, ahead: &str) -> Error {
    // Our own errors come back through a parser as text alone.
    if message.starts_with("not enough memory") {
        return error!(LimitExceeded, "{message}");
    }
    match ahead.chars().find(|c| !c.is_ascii_whitespace()).filter(|c| c.is_whitespace()) {
        Some(space) => error!(
            Syntax,
            "a full-width or no-break space (U+{:04X}) is outside quotes: type a plain one",
            u32::from(space)
        ),
        None => error!(Syntax, "{message}"),
    }
}
