//! B/M/E/S labels, which cut a text by saying where each unit lies in its word.

/// A unit begins a word, is in its middle, ends it, or is a word by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bmes {
    Begin,
    Middle,
    End,
    Single,
}

impl Bmes {
    pub const ALL: [Bmes; 4] = [Bmes::Begin, Bmes::Middle, Bmes::End, Bmes::Single];
    pub const NAMES: [&str; 4] = ["B", "M", "E", "S"];

    pub fn new(opens: bool, closes: bool) -> Bmes {
        match (opens, closes) {
            (true, false) => Bmes::Begin,
            (false, false) => Bmes::Middle,
            (false, true) => Bmes::End,
            (true, true) => Bmes::Single,
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The label with this letter, in either case.
    pub fn named(letter: &str) -> Option<Bmes> {
        let index = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(letter))?;
        Some(Self::ALL[index])
    }

    #[inline]
    pub fn opens(self) -> bool {
        matches!(self, Bmes::Begin | Bmes::Single)
    }

    #[inline]
    pub fn closes(self) -> bool {
        matches!(self, Bmes::End | Bmes::Single)
    }

    /// Whether `to` may follow `from`. `None` is the start or the end of the sequence.
    pub fn is_legal(from: Option<Bmes>, to: Option<Bmes>) -> bool {
        from.is_none_or(Bmes::closes) == to.is_none_or(Bmes::opens)
    }
}
