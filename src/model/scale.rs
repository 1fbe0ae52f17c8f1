//! Writing a model's weights on the other scale.

use super::Model;
use super::labels::Label;
use crate::error::{Result, error};
use crate::score::{IMPOSSIBLE, Scale};

impl<S: Label, O: Label> Model<S, O> {
    /// A copy that is saved and exported with its weights on `scale`. Training gives logs, and
    /// probabilities are easier to read.
    ///
    /// What is possible stays so: the floor, and any weight too small for an `f64`, becomes the
    /// probability [`f64::MIN_POSITIVE`], about 2e-308. A positive log becomes a number above 1,
    /// and one too large for that is an `Unsupported` error.
    ///
    /// ```
    /// use hmmkit::{Model, Save, Scale};
    ///
    /// let logs = Model::builder().scale(Scale::Log).start([('a', 0.0)]).emission('a', [(7, 0.0)]);
    /// assert!(logs.build()?.to_scale(Scale::Probability)?.to_ron()?.contains("7: 1.0"));
    /// # Ok::<(), hmmkit::Error>(())
    /// ```
    pub fn to_scale(&self, scale: Scale) -> Result<Self> {
        let old = self.hmm.tables().scale;
        if old == scale {
            return Ok(self.clone());
        }
        let mut tables = self.hmm.tables().clone();
        tables.scale = scale;
        for weight in tables.weights_mut() {
            let log = old.log_weight(*weight);
            *weight = match scale {
                Scale::Log => log,
                Scale::Probability if log == IMPOSSIBLE => 0.0,
                Scale::Probability => log.exp().max(f64::MIN_POSITIVE),
            };
            if *weight == f64::INFINITY {
                return Err(error!(
                    Unsupported,
                    "the log weight {log:?} is too large for a probability"
                ));
            }
        }
        Model::assemble(self.states.clone(), &self.symbols, tables, self.about.clone())
    }
}
