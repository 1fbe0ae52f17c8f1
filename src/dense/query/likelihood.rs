//! The likelihood alone, in memory that does not grow with the input.

use fearless_simd::Level;

use super::layouts::Layouts;
use crate::dense::exact::forward::LogForward;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::View;
use crate::dense::scaled::forward::Forward;
use crate::dense::tables::weights::Weights;
use crate::error::{Error, Result};
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// Hands a sequence to its argument piece by piece, from the start each time it is called.
pub(crate) type Replay<'a> = dyn FnMut(&mut dyn FnMut(View) -> Result<()>) -> Result<()> + 'a;

/// The buffers of the forward pass, on probabilities and in logs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Likelihood {
    scaled: Forward,
    logs: LogForward,
}

impl Likelihood {
    pub fn of(
        &mut self,
        level: Level,
        weights: &Weights,
        layouts: &Layouts,
        options: &SearchOptions,
        replay: &mut Replay,
    ) -> Result<Score> {
        if let Some(layout) = layouts.scaled(weights, options) {
            self.scaled.reset();
            for_each_piece(weights, options, replay, |piece| {
                self.scaled.feed(level, layout, piece)
            })?;
            if let Some(likelihood) = self.scaled.likelihood(layout, weights, &weights.end) {
                return Ok(likelihood);
            }
        }
        match self.sum_in_logs(weights, options, replay)? {
            Err(failure) if options.prunes(weights.state_count()) => {
                let unpruned = self.sum_in_logs(weights, &options.without_pruning(), replay)?;
                Err(unpruned.map_or_else(Error::from, |_| failure.blame_pruning()))
            }
            outcome => Ok(outcome?),
        }
    }

    /// The outer error is a fault in the input.
    fn sum_in_logs(
        &mut self,
        weights: &Weights,
        options: &SearchOptions,
        replay: &mut Replay,
    ) -> Result<Result<Score, SearchFailure>> {
        self.logs.reset();
        let mut outcome = Ok(());
        for_each_piece(weights, options, replay, |piece| {
            outcome = outcome.and_then(|()| self.logs.feed(piece, options));
        })?;
        Ok(outcome.and_then(|()| self.logs.finish(&weights.end)))
    }
}

fn for_each_piece(
    weights: &Weights,
    options: &SearchOptions,
    replay: &mut Replay,
    mut each: impl FnMut(&BoundInput),
) -> Result<()> {
    let mut offset = 0;
    replay(&mut |view| {
        let piece = BoundInput::new(weights, view, options, offset)?;
        offset += piece.len();
        each(&piece);
        Ok(())
    })
}
