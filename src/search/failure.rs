//! Why a pass over the trellis stopped short.

use crate::error::{Error, error};

/// Each holds the position at which it happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stop {
    /// No state is live here.
    DeadEnd(usize),
    /// No state that is live at this last position can end a path.
    Unfinished(usize),
    /// With this position, the trellis would pass its limit.
    TooLong(usize),
}

impl Stop {
    pub fn position(self) -> usize {
        let (Stop::DeadEnd(position) | Stop::Unfinished(position) | Stop::TooLong(position)) = self;
        position
    }

    /// The error for a stop that pruning caused.
    pub fn blame_pruning(self) -> Error {
        let position = self.position();
        error!(PrunedAway, "pruning left no path at position {position}; keep more states")
            .at_position(position)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Error {
        let error = match stop {
            Stop::DeadEnd(position) => {
                error!(NoPath, "no path: no state is possible at position {position}")
            }
            Stop::Unfinished(position) => {
                error!(NoPath, "no path: no state at position {position}, the last, can end one")
            }
            Stop::TooLong(position) => error!(
                LimitExceeded,
                "the input is too long: its trellis passes the memory limit at position \
                 {position}; split it"
            ),
        };
        error.at_position(stop.position())
    }
}
