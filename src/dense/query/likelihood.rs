//! The likelihood alone, in memory that does not grow with the input.

use fearless_simd::Level;

use super::layouts::Layouts;
use crate::dense::exact::forward::LogForward;
use crate::dense::exact::frontier::Reach;
use crate::dense::input::bound::BoundInput;
use crate::dense::input::observed::View;
use crate::dense::scaled::forward::Forward;
use crate::dense::scaled::layout::FEW_STATES;
use crate::dense::scaled::sparse;
use crate::dense::tables::weights::Weights;
use crate::error::Result;
use crate::score::Score;
use crate::search::failure::SearchFailure;
use crate::search::options::SearchOptions;

/// Hands a sequence to its argument piece by piece, from the start each time it is called.
pub(crate) type Replay<'a> = dyn FnMut(&mut dyn FnMut(View) -> Result<()>) -> Result<()> + 'a;

/// The buffers of the forward pass, on probabilities and in logs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Likelihood {
    scaled: Forward,
    sparse: sparse::Buffers,
    /// The newest column of the sparse pass.
    table: sparse::Table,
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
        if options.prunes(weights.state_count()) {
            let pruned = self.sum_in_logs(weights, options, Reach::EveryLiveState, replay)?;
            return pruned.or_else(|failure| {
                self.of(level, weights, layouts, &options.without_pruning(), replay)?;
                Err(failure.blame_pruning())
            });
        }
        let is_dense = weights.state_count() <= FEW_STATES || weights.fills_columns();
        if let Some(layout) = is_dense.then(|| layouts.scaled(weights, options)).flatten() {
            self.scaled.reset();
            for_each_piece(weights, options, replay, |piece| {
                self.scaled.feed(level, layout, piece)
            })?;
            if let Some(likelihood) = self.scaled.likelihood(layout, weights, &weights.end) {
                return Ok(likelihood);
            }
        } else if let Some(likelihood) = self.sum_candidates(weights, layouts, options, replay)? {
            return Ok(likelihood);
        }
        Ok(self.sum_in_logs(weights, options, Reach::EveryLiveState, replay)??)
    }

    /// The likelihood, if some path touches the floor only where every path must.
    fn sum_candidates(
        &mut self,
        weights: &Weights,
        layouts: &Layouts,
        options: &SearchOptions,
        replay: &mut Replay,
    ) -> Result<Option<Score>> {
        let layout = layouts.scaled_sparse(weights);
        self.table.clear();
        let mut hits = 0;
        let mut log_scale = Some(0.0);
        for_each_piece(weights, options, replay, |piece| {
            hits += piece.certain_hits();
            log_scale = log_scale.and_then(|so_far| {
                Some(so_far + self.sparse.feed(layout, piece, &mut self.table)?)
            });
        })?;
        if let Some(so_far) = log_scale
            && let Some(last) = self.table.end(&weights.end)
        {
            return Ok(Some(Score { hits, finite: so_far + last }));
        }
        // The live states' masses may have drifted too far apart for plain probabilities.
        let in_logs = self.sum_in_logs(weights, options, Reach::Candidates, replay)?;
        Ok(in_logs.ok().filter(|score| score.hits == hits))
    }

    /// The outer error is a fault in the input.
    fn sum_in_logs(
        &mut self,
        weights: &Weights,
        options: &SearchOptions,
        reach: Reach,
        replay: &mut Replay,
    ) -> Result<Result<Score, SearchFailure>> {
        self.logs.frontier.reach = reach;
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
