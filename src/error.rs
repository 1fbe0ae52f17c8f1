//! The one error type.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs. [`Error`]'s `Display` says it for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No path explains the input. [`Error::position`] is where the last one died.
    NoPath,
    /// Top-K, a beam or a stream's maximum lag dropped every path that could go on.
    PrunedAway,
    /// The model does not know a symbol, and the decoder was told to reject those.
    UnknownSymbol,
    /// The input does not fit the model: an unknown state, an index out of range, a NaN score.
    InvalidInput,
    /// An option is out of its range.
    InvalidOption,
    /// A corpus does not show which of its columns holds the words.
    AmbiguousWordColumn,
    /// A corpus does not show which of its columns holds the tags.
    AmbiguousTagColumn,
    /// A model's tables are not valid: a key listed twice, a negative probability.
    InvalidModel,
    /// A file does not follow its format.
    Syntax,
    /// Bytes are not valid in the text's encoding.
    Encoding,
    /// A file was saved in a format version that this release does not know.
    NewerVersion,
    /// A model is of the wrong kind for the job, such as a tagger given to a segmenter.
    WrongKind,
    /// The registry has no model of that name.
    NotFound,
    /// A format cannot hold the model.
    Unsupported,
    /// One of the [`limits`](crate::limits) would be passed.
    LimitExceeded,
    /// Reading or writing failed.
    Io,
    /// A progress callback stopped the training.
    Cancelled,
}

/// A setting that describes a text. A front end that gets one from [`Error::setting`]
/// adds its own name for it to the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// The encoding of a text.
    Encoding,
    /// The format of a corpus.
    Format,
    /// The column that holds the words.
    WordColumn,
    /// The column that holds the tags.
    TagColumn,
}

/// Any failure in this crate: a [kind](Error::kind), a message and, where it has one, a location.
///
/// ```
/// use hmmkit::{ErrorKind, Model};
///
/// let model = Model::builder().start([("on", 1.0)]).emission("on", [('a', 1.0)]).build()?;
/// let error = model.decoder().decode("aa".chars()).unwrap_err();
/// assert_eq!((error.kind(), error.position()), (ErrorKind::NoPath, Some(1)));
/// # Ok::<(), hmmkit::Error>(())
/// ```
pub struct Error(Box<Details>);

// The inner `io::Error` lacks these traits, but nothing here can be changed through a reference.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}

struct Details {
    kind: ErrorKind,
    message: String,
    setting: Option<Setting>,
    position: Option<usize>,
    sequence: Option<usize>,
    file: Option<PathBuf>,
    line: Option<usize>,
    column: Option<usize>,
    source: Option<io::Error>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            setting: None,
            position: None,
            sequence: None,
            file: None,
            line: None,
            column: None,
            source: None,
        }))
    }

    #[cfg(feature = "encodings")]
    pub(crate) fn about(mut self, setting: Setting) -> Self {
        self.0.setting = Some(setting);
        self
    }

    pub(crate) fn at_position(mut self, position: usize) -> Self {
        self.0.position = Some(position);
        self
    }

    /// This error as one in the input with this index, for a caller that runs a batch itself.
    #[must_use]
    pub fn in_sequence(mut self, sequence: usize) -> Self {
        self.0.sequence = Some(sequence);
        self
    }

    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(crate) fn at_column(mut self, column: usize) -> Self {
        self.0.column = Some(column);
        self
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    #[cfg(feature = "encodings")]
    pub(crate) fn in_optional_file(self, file: Option<&Path>) -> Self {
        match file {
            Some(file) => self.in_file(file),
            None => self,
        }
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause in words, without the file, line and sequence that `Display` puts before it.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The setting that may fix the failure, if it is given or changed.
    pub fn setting(&self) -> Option<Setting> {
        match self.0.kind {
            ErrorKind::AmbiguousWordColumn => Some(Setting::WordColumn),
            ErrorKind::AmbiguousTagColumn => Some(Setting::TagColumn),
            _ => self.0.setting,
        }
    }

    /// The position in the input, counted from 0.
    pub fn position(&self) -> Option<usize> {
        self.0.position
    }

    /// Which of the training sequences failed, counted from 0.
    pub fn sequence(&self) -> Option<usize> {
        self.0.sequence
    }

    /// The file that was being read or written.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line of the text that was being read, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The column in that line, counted from 1, for RON and JSON.
    pub fn column(&self) -> Option<usize> {
        self.0.column
    }

    /// What the operating system reported, for [`ErrorKind::Io`].
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.source.as_ref().map(io::Error::kind)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(f, "{}: ", file.display())?;
        }
        match (self.0.line, self.0.column) {
            (Some(line), Some(column)) => write!(f, "line {line}, column {column}: ")?,
            (Some(line), None) => write!(f, "line {line}: ")?,
            (None, _) => {}
        }
        if let Some(sequence) = self.0.sequence {
            write!(f, "sequence {sequence}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {
    /// The I/O error, for [`ErrorKind::Io`]. `Display` already includes its message.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_ref().map(|source| source as _)
    }
}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, &source);
        error.0.source = Some(source);
        error
    }
}

/// Builds an [`Error`] from a kind's name and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format_args!($($message)+))
    };
}
pub(crate) use error;
