//! A hidden Markov model.

use std::path::PathBuf;
use std::sync::Arc;

use hmmkit::dense::Symbol;
use hmmkit::{
    BaumWelch, Counts, Decoder, Entity, Estimator, Input, Load, Path, Save, Scale, Score, Table,
    TagScheme,
};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::errors::{Count, OrRaise, choice};
use crate::jobs::{self, Report};
use crate::label::Label;
use crate::observations::{Observations, Query, Scores};

type Labelled = hmmkit::Model<Label, Label>;
type Row = Vec<(Label, f64)>;
/// A path's states, its floor hits and its finite log probability.
type PathRow<'py> = (Bound<'py, PyList>, u64, f64);

/// An entity's type, start, end and confidence.
pub type EntityRow<'a> = (&'a str, usize, usize, f64);

pub fn entity_rows(entities: Vec<Entity<'_>>) -> Vec<EntityRow<'_>> {
    let rows = entities.into_iter().map(|e| (e.kind, e.range.start, e.range.end, e.confidence));
    rows.collect()
}

/// A search of fewer positions times states keeps the GIL.
const LONG_SEARCH: usize = 1 << 12;

/// The options of Baum-Welch.
pub struct Fitting {
    max_updates: Count,
    tolerance: f64,
    pseudo_count: f64,
    frozen: Vec<Table>,
    seed: Count,
}

impl<'py> FromPyObject<'_, 'py> for Fitting {
    type Error = PyErr;

    fn extract(options: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let tables = [
            ("start", Table::Start),
            ("transition", Table::Transition),
            ("emission", Table::Emission),
        ];
        let names: Vec<String> = options.get_item("freeze")?.extract()?;
        Ok(Self {
            max_updates: options.get_item("max_updates")?.extract()?,
            tolerance: options.get_item("tolerance")?.extract()?,
            pseudo_count: options.get_item("pseudo_count")?.extract()?,
            frozen: names
                .iter()
                .map(|name| choice("freeze", name, &tables))
                .collect::<PyResult<_>>()?,
            seed: options.get_item("seed")?.extract()?,
        })
    }
}

#[pyclass(frozen, module = "hmmkit._native")]
pub struct Model {
    inner: Arc<Labelled>,
    /// By index.
    states: Vec<Py<PyAny>>,
    /// The symbols that are the integers from 0 up, so that an array is decoded without hashing.
    numbered: Vec<Symbol>,
}

impl Model {
    pub fn new(py: Python, inner: Arc<Labelled>) -> PyResult<Self> {
        let states = inner.states().map(|state| state.into_py_any(py)).collect::<PyResult<_>>()?;
        let numbered =
            (0..).map_while(|number| inner.symbol_index(Label::Integer(number))).collect();
        Ok(Self { inner, states, numbered })
    }

    /// `state`, unless the model lacks it. The library would give it a probability of 0.
    fn known(&self, state: Label) -> PyResult<Label> {
        match self.inner.state_index(&state) {
            Some(_) => Ok(state),
            None => Err(PyValueError::new_err(format!("the model has no state {state:?}"))),
        }
    }

    fn is_long(&self, query: &Query) -> bool {
        query.observations.len() * self.states.len() > LONG_SEARCH
    }

    fn ask<'m, T: Send>(
        &'m self,
        py: Python,
        query: Query,
        work: impl FnOnce(Decoder<'m, Label, Label>, Input<Label, Label>) -> hmmkit::Result<T> + Send,
    ) -> PyResult<T> {
        let is_long = self.is_long(&query);
        jobs::run(py, is_long, || {
            work(self.inner.decoder().with_options(query.options), query.observations.into_input())
        })
        .or_raise()
    }

    fn path_row<'py>(
        py: Python<'py>,
        states: impl ExactSizeIterator<Item = impl IntoPyObject<'py>>,
        score: Score,
    ) -> PyResult<PathRow<'py>> {
        Ok((PyList::new(py, states)?, score.floor_hits(), score.finite_log_prob()))
    }

    fn labelled_row<'py>(&self, py: Python<'py>, path: &Path<&Label>) -> PyResult<PathRow<'py>> {
        let object = |&state: &&Label| {
            self.inner.state_index(state).map(|state| &self.states[state.index()])
        };
        Self::path_row(py, path.states().iter().map(object), path.score())
    }

    fn fitted(
        py: Python,
        fitting: Fitting,
        progress: Option<Py<PyAny>>,
        fit: impl FnOnce(BaumWelch) -> hmmkit::Result<Labelled> + Send + 'static,
    ) -> PyResult<Self> {
        let fitted = jobs::supervised(py, progress, move |report: Report<(usize, f64)>| {
            let options = BaumWelch::new()
                .max_updates(fitting.max_updates.0)
                .tolerance(fitting.tolerance)
                .pseudo_count(fitting.pseudo_count)
                .seed(fitting.seed.0 as u64)
                .on_update(|progress| report((progress.updates, progress.likelihood.log_prob())));
            fit(fitting.frozen.into_iter().fold(options, BaumWelch::freeze))
        });
        Self::new(py, fitted?.into())
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn build(py: Python, tables: &Bound<PyDict>) -> PyResult<Self> {
        let table = |name| tables.as_any().get_item(name);
        let scales = [("probability", Scale::Probability), ("log", Scale::Log)];
        let scale = match table("scale")?.extract::<Option<String>>()? {
            Some(name) => choice("scale", &name, &scales)?,
            None => Scale::of_weights(table("weights")?.extract::<Vec<f64>>()?).ok_or_else(|| {
                PyValueError::new_err(
                    r#"the weights are neither all from 0 to 1 nor all up to 0: give scale="probability" or "log""#,
                )
            })?,
        };
        let mut builder = Labelled::builder().scale(scale);
        if let Some(states) = table("states")?.extract::<Option<Vec<Label>>>()? {
            builder = builder.states(states);
        }
        builder = builder.start(table("start")?.extract::<Row>()?);
        for (source, row) in table("transition")?.extract::<Vec<(Label, Row)>>()? {
            builder = builder.transition(source, row);
        }
        if let Some((from, to)) = table("backoff")?.extract::<Option<(Row, Row)>>()? {
            builder = builder.backoff(from, to);
        }
        for (state, row) in table("emission")?.extract::<Vec<(Label, Row)>>()? {
            builder = builder.emission(state, row);
        }
        for (symbol, states) in table("allowed")?.extract::<Vec<(Label, Vec<Label>)>>()? {
            builder = builder.allowed(symbol, states);
        }
        if let Some(row) = table("end")?.extract::<Option<Row>>()? {
            builder = builder.end(row);
        }
        Self::new(py, py.detach(|| builder.build()).or_raise()?.into())
    }

    /// `crf` has the start, transition and end scores, with the rows of the second one after another.
    #[staticmethod]
    fn from_tags(
        py: Python,
        tags: Vec<String>,
        scheme: Option<&str>,
        crf: Option<[Vec<f64>; 3]>,
    ) -> PyResult<Self> {
        use TagScheme::{Bio, Bioes, Free, Iob1};
        let schemes = [
            ("bio", Bio),
            ("iob2", Bio),
            ("iob1", Iob1),
            ("bioes", Bioes),
            ("bilou", Bioes),
            ("bmes", Bioes),
            ("free", Free),
        ];
        let scheme =
            scheme.map(|name| choice("scheme", &name.to_lowercase(), &schemes)).transpose()?;
        let built = py.detach(|| {
            let mut model = match scheme {
                Some(scheme) => hmmkit::Model::from_tags_in(scheme, tags)?,
                None => hmmkit::Model::from_tags(tags)?,
            };
            if let Some([start, transition, end]) = crf {
                model = model.with_crf_scores(&start, &transition, &end)?;
            }
            // A model's file loads under any type of label that spells the same.
            Labelled::from_ron(&model.to_ron()?)
        });
        Self::new(py, built.or_raise()?.into())
    }

    #[staticmethod]
    fn estimate(py: Python, sequences: Vec<Vec<(Label, Label)>>) -> PyResult<Self> {
        let estimated = py.detach(|| {
            let mut counts = Counts::new();
            sequences.into_iter().for_each(|sequence| counts.add(sequence));
            counts.estimate(Estimator::new())
        });
        Self::new(py, estimated.or_raise()?.into())
    }

    #[staticmethod]
    fn fit_random(
        py: Python,
        states: Vec<Label>,
        sequences: Vec<Observations>,
        fitting: Fitting,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let inputs = sequences.into_iter().map(Observations::into_input);
        Self::fitted(py, fitting, progress, |options| {
            Ok(Labelled::fit_random(states, inputs, options)?.0)
        })
    }

    fn fit(
        &self,
        py: Python,
        sequences: Vec<Observations>,
        fitting: Fitting,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let inputs = sequences.into_iter().map(Observations::into_input);
        let model = Arc::clone(&self.inner);
        Self::fitted(py, fitting, progress, move |options| Ok(model.fit(inputs, options)?.0))
    }

    #[staticmethod]
    fn from_ron(py: Python, text: &str) -> PyResult<Self> {
        Self::new(py, py.detach(|| Labelled::from_ron(text)).or_raise()?.into())
    }

    fn to_ron(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.inner.to_ron()).or_raise()
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.inner.save(path)).or_raise()
    }

    fn states(&self) -> &[Py<PyAny>] {
        &self.states
    }

    fn symbols(&self) -> Vec<&Label> {
        self.inner.symbols().collect()
    }

    fn has_characters(&self) -> bool {
        self.inner
            .symbols()
            .any(|symbol| matches!(symbol, Label::Text(text) if text.parse::<char>().is_ok()))
    }

    fn has_symbol(&self, symbol: Label) -> bool {
        self.inner.symbol_index(symbol).is_some()
    }

    /// Each warning, and whether it is only about sums.
    fn warnings(&self) -> Vec<(String, bool)> {
        let warnings = self.inner.warnings();
        warnings.iter().map(|warning| (warning.to_string(), warning.is_about_sums())).collect()
    }

    fn start(&self, state: Label) -> PyResult<f64> {
        Ok(self.inner.start(self.known(state)?).prob())
    }

    fn transition(&self, source: Label, target: Label) -> PyResult<f64> {
        Ok(self.inner.transition(self.known(source)?, self.known(target)?).prob())
    }

    fn emission(&self, state: Label, symbol: Label) -> PyResult<f64> {
        if self.inner.symbol_index(&symbol).is_none() {
            return Err(PyValueError::new_err(format!("the model has no symbol {symbol:?}")));
        }
        Ok(self.inner.emission(self.known(state)?, symbol).prob())
    }

    fn decode<'py>(&self, py: Python<'py>, query: Query) -> PyResult<PathRow<'py>> {
        let Observations::Integers(numbers) = &query.observations else {
            return self.labelled_row(
                py,
                &self.ask(py, query, |mut decoder, input| decoder.decode(input))?,
            );
        };
        let symbol = |&number: &i64| {
            let numbered =
                usize::try_from(number).ok().and_then(|number| self.numbered.get(number).copied());
            numbered
                .or_else(|| self.inner.symbol_index(Label::Integer(number)))
                .unwrap_or(Symbol::UNKNOWN)
        };
        let decode = || {
            self.inner
                .dense()
                .decoder()
                .with_options(query.options)
                .decode(&Vec::from_iter(numbers.iter().map(symbol)))
        };
        let path = jobs::run(py, self.is_long(&query), decode).or_raise()?;
        Self::path_row(
            py,
            path.states().iter().map(|state| &self.states[state.index()]),
            path.score(),
        )
    }

    fn decode_batch<'py>(&self, py: Python<'py>, scores: Scores) -> PyResult<Vec<PathRow<'py>>> {
        let paths =
            jobs::run(py, scores.len() > LONG_SEARCH, || scores.paths(self.inner.decoder()));
        paths.or_raise()?.iter().map(|path| self.labelled_row(py, path)).collect()
    }

    fn entities_batch(&self, py: Python, scores: Scores) -> PyResult<Vec<Vec<EntityRow<'_>>>> {
        let found =
            jobs::run(py, scores.len() > LONG_SEARCH, || scores.entities(self.inner.decoder()));
        Ok(found.or_raise()?.into_iter().map(entity_rows).collect())
    }

    fn score_path(&self, py: Python, query: Query, states: Vec<Label>) -> PyResult<f64> {
        let score = self.ask(py, query, |mut decoder, input| decoder.score_path(input, states))?;
        Ok(score.joint().log_prob())
    }

    fn n_best<'py>(
        &self,
        py: Python<'py>,
        query: Query,
        count: Count,
    ) -> PyResult<Vec<PathRow<'py>>> {
        const BATCH: usize = 256;
        let Count(count) = count;
        let mut paths =
            self.ask(py, query, |mut decoder, input| decoder.n_best(input))?.take(count);
        let mut rows = Vec::new();
        // There may be more paths than anyone can wait for, so Ctrl-C is looked for between batches.
        loop {
            let batch = jobs::run(py, count > BATCH, || Vec::from_iter(paths.by_ref().take(BATCH)));
            if batch.is_empty() {
                return Ok(rows);
            }
            py.check_signals()?;
            for path in &batch {
                rows.push(self.labelled_row(py, path)?);
            }
        }
    }

    fn score(&self, py: Python, query: Query) -> PyResult<f64> {
        Ok(self.ask(py, query, |mut decoder, input| decoder.likelihood(&input))?.log_prob())
    }

    /// For each position, the states that have a posterior above 0.
    fn posteriors(&self, py: Python, query: Query) -> PyResult<Vec<Vec<(&Label, f64)>>> {
        self.ask(py, query, |mut decoder, input| {
            let posteriors = decoder.posteriors(input)?;
            Ok((0..posteriors.len()).map(|position| posteriors.distribution(position)).collect())
        })
    }

    /// The bytes of a matrix of `float64`, with a row for each position.
    fn posterior_matrix(&self, py: Python, query: Query) -> PyResult<Vec<u8>> {
        self.ask(py, query, |mut decoder, input| {
            let posteriors = &decoder.posteriors(input)?;
            let row = |position| {
                self.inner
                    .states()
                    .flat_map(move |state| posteriors.state(position, state).to_ne_bytes())
            };
            Ok((0..posteriors.len()).flat_map(row).collect())
        })
    }

    fn svg(&self, py: Python, query: Query, headings: Vec<String>) -> PyResult<String> {
        self.ask(py, query, |mut decoder, input| decoder.trellis(input)?.to_svg(headings))
    }

    fn sample(&self, py: Python, length: Count, seed: Count) -> PyResult<Vec<(&Label, &Label)>> {
        py.detach(|| self.inner.sampler(seed.0 as u64).sample(length.0)).or_raise()
    }
}
