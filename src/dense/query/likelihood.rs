//! The likelihood alone, in memory that does not grow with the input.

use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::{Sequence, View};
use crate::dense::query::decoder::Decoder;
use crate::error::{Error, Result};
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// Hands a sequence to its argument piece by piece, from the start each time it is called.
pub(crate) type Replay<'a> = dyn FnMut(&mut dyn FnMut(View) -> Result<()>) -> Result<()> + 'a;

impl Decoder<'_> {
    /// The probability of the input over all paths, by the forward algorithm.
    #[doc(alias = "forward")]
    pub fn likelihood(&mut self, input: &(impl Sequence + ?Sized)) -> Result<Score> {
        self.likelihood_of_pieces(&mut |feed| feed(input.view()))
    }

    pub(crate) fn likelihood_of_pieces(&mut self, replay: &mut Replay) -> Result<Score> {
        let (hmm, options) = (self.hmm, self.options);
        if hmm.suits_scaled(&options, 0, 0) {
            self.forward.reset();
            let mut offset = 0;
            replay(&mut |view| {
                let input = BoundInput::new(hmm, view, &options, offset)?;
                offset += input.len();
                self.forward.feed(self.level, &input);
                Ok(())
            })?;
            if let Some(likelihood) = self.forward.likelihood(hmm, &hmm.end) {
                return Ok(likelihood);
            }
        }
        match self.sum_in_logs(replay, &options)? {
            Err(failure) if options.prunes(hmm.state_count()) => {
                let unpruned = self.sum_in_logs(replay, &options.without_pruning())?;
                Err(unpruned.map_or_else(Error::from, |_| failure.blame_pruning()))
            }
            outcome => Ok(outcome?),
        }
    }

    /// The outer error is a fault in the input.
    fn sum_in_logs(
        &mut self,
        replay: &mut Replay,
        options: &SearchOptions,
    ) -> Result<Result<Score, SearchFailure>> {
        let forward = &mut self.log_forward;
        forward.reset();
        let (mut outcome, mut offset) = (Ok(()), 0);
        replay(&mut |view| {
            let input = BoundInput::new(self.hmm, view, options, offset)?;
            offset += input.len();
            outcome = outcome.and_then(|()| forward.feed(&input, options));
            Ok(())
        })?;
        Ok(outcome.and_then(|()| forward.finish(&self.hmm.end)))
    }
}
