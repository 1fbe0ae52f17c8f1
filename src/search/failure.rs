//! Why a pass over the trellis stopped short.

use crate::error::{Error, error};

/// Why a search failed. Each variant holds the position at which it happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SearchFailure {
    /// No state is live here.
    DeadEnd(usize),
    /// No state that is live at this last position can end a path.
    Unfinished(usize),
    /// With this position, the trellis would pass its limit.
    TooLong(usize),
}

impl SearchFailure {
    pub fn position(self) -> usize {
        let (SearchFailure::DeadEnd(position)
        | SearchFailure::Unfinished(position)
        | SearchFailure::TooLong(position)) = self;
        position
    }

    /// The error for a failure that pruning caused.
    pub fn blame_pruning(self) -> Error {
        let position = self.position();
        error!(PrunedAway, "pruning left no path at position {position}; keep more states")
            .at_position(position)
    }
}

impl From<SearchFailure> for Error {
    fn from(failure: SearchFailure) -> Error {
        let error = match failure {
            SearchFailure::DeadEnd(position) => {
                error!(NoPath, "no path: no state is possible at position {position}")
            }
            SearchFailure::Unfinished(position) => {
                error!(NoPath, "no path: no state at position {position}, the last, can end one")
            }
            SearchFailure::TooLong(position) => error!(
                LimitExceeded,
                "the input is too long: its trellis passes the memory limit at position \
                 {position}; split it"
            ),
        };
        error.at_position(failure.position())
    }
}
