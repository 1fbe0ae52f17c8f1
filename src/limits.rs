//! Sizes past which the library refuses, with
//! [`ErrorKind::LimitExceeded`](crate::ErrorKind::LimitExceeded), before it takes the memory.
//!
//! A job within them gets the same error if the process cannot have the memory that it needs.

/// The most states in a model.
pub const MAX_STATES: usize = 16_384;

/// The most symbols in a model, and the most entries in a table that smoothing or a random start
/// fills in.
pub const MAX_ENTRIES: usize = 1 << 26;

/// The largest model file, in bytes.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// The longest line of text, in bytes.
pub const MAX_LINE_BYTES: usize = 1 << 25;

/// The most bytes of a text that a segmenter cuts at one time. A longer text is not refused: it is
/// divided, at a line break, punctuation or white space if it has any.
pub const MAX_WINDOW_BYTES: usize = 1 << 22;

/// The default for [`Decoder::max_trellis_bytes`](crate::Decoder::max_trellis_bytes).
pub const DEFAULT_TRELLIS_BYTES: u64 = 1 << 32;

/// The largest log weight. No sum of such weights overflows, or outweighs one floor hit.
pub const MAX_LOG_WEIGHT: f64 = 1e80;

/// The most bytes in all the words of a dictionary together.
pub const MAX_DICTIONARY_BYTES: usize = 1 << 27;

/// The most characters in a word of a segmenter's dictionary, or in a user's word.
pub const MAX_WORD_CHARS: usize = 256;

/// The most positions in a picture of a trellis.
pub const MAX_PICTURE_POSITIONS: usize = 2_000;

/// The largest of jieba's pickled tables that can be imported, in bytes.
pub const MAX_PICKLE_BYTES: u64 = 1 << 24;
