//! `hmmkit info`.

use anyhow::Result;
use clap::Args;
use hmmkit::Score;
use hmmkit::text::AnyModel;

use crate::context::{Context, TextModel};
use crate::report::{print, usage_error};

/// Describe one model: its kind, its size, and anything odd about it
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit info -m jieba-pos")]
pub struct Info {
    /// A model, a tagger or a segmenter: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
    /// Also print the model's tables, as probabilities
    #[arg(long)]
    probabilities: bool,
}

impl Info {
    pub fn run(&self, context: &Context) -> Result<()> {
        let rows = match context.load_any(&self.model)? {
            AnyModel::Plain(model) if self.probabilities => {
                [describe(&model), tables(&model)].concat()
            }
            AnyModel::Plain(model) => describe(&model),
            _ if self.probabilities => {
                return Err(usage_error(
                    "--probabilities is for a model: a tagger or a segmenter has no such tables",
                ));
            }
            AnyModel::Segmenter(segmenter) => {
                let mut rows = vec![("kind", "segmenter".into())];
                rows.push(match segmenter.dictionary_len() {
                    Some(words) => ("words", words.to_string()),
                    None => ("states", "4: B M E S".into()),
                });
                rows.extend(segmenter.tagger().map(|tagger| ("tags", listing(tagger.tags()))));
                rows
            }
            AnyModel::Tagger(tagger) => vec![
                ("kind", "tagger".into()),
                ("tags", listing(tagger.tags())),
                ("words", tagger.words().len().to_string()),
                ("column", format!("{:?}", tagger.column()).to_uppercase()),
            ],
        };
        print(&rows.iter().map(|(name, value)| format!("{name:<13}{value}\n")).collect::<String>())
    }
}

fn describe(model: &TextModel) -> Vec<(&'static str, String)> {
    let allowed_sets = model.symbols().filter(|&symbol| model.allowed(symbol).is_some());
    let last_states = model.states().filter(|&state| model.end(state).is_possible());
    let backoff = model.backoff().next().map_or("", |_| ", and the rest by backing off");
    let mut rows = vec![("kind", "model".into())];
    rows.extend(model.description().map(|text| ("description", text.into())));
    rows.extend(model.licence().map(|text| ("licence", text.into())));
    rows.extend([
        ("states", listing(model.states().map(String::as_str))),
        ("symbols", model.symbols().len().to_string()),
        ("transitions", format!("{}{backoff}", model.transitions().count())),
        ("emissions", model.emissions().count().to_string()),
        ("allowed sets", allowed_sets.count().to_string()),
        ("can end in", listing(last_states.map(String::as_str))),
    ]);
    rows.extend(model.warnings().into_iter().map(|warning| ("warning", warning.to_string())));
    rows
}

/// A line for each row of each table.
fn tables(model: &TextModel) -> Vec<(&'static str, String)> {
    let by_state = |weight: fn(&TextModel, &String) -> Score| {
        let cells = model.states().map(|state| cell(state, weight(model, state)));
        cells.collect::<Vec<_>>().join("  ")
    };
    let mut rows = vec![("start", by_state(|model, state| model.start(state)))];
    let transitions = model.transitions().map(|entry| ("transition", entry));
    let mut current = None;
    for (table, (state, label, weight)) in
        transitions.chain(model.emissions().map(|entry| ("emission", entry)))
    {
        if current.replace((table, state)) != Some((table, state)) {
            rows.push((table, format!("{state}:")));
        }
        let last = rows.len() - 1;
        rows[last].1.extend(["  ", &cell(label, weight)]);
    }
    for (state, from, to) in model.backoff() {
        rows.push(("backoff", format!("{state}:  {}  {}", cell("from", from), cell("to", to))));
    }
    if model.states().any(|state| model.end(state) != Score::CERTAIN) {
        rows.push(("end", by_state(|model, state| model.end(state))));
    }
    rows
}

fn cell(label: &str, weight: Score) -> String {
    match weight.prob() {
        _ if !weight.is_possible() => format!("{label} 0"),
        _ if weight.floor_hits() > 0 => format!("{label} floor"),
        prob if (0.001..1000.0).contains(&prob) => format!("{label} {prob:.4}"),
        prob if prob.is_normal() => format!("{label} {prob:.2e}"),
        _ => format!("{label} exp({:.4e})", weight.log_prob()),
    }
}

/// How many there are, and the first few.
fn listing<'a>(labels: impl Iterator<Item = &'a str>) -> String {
    const SHOWN: usize = 18;
    let labels: Vec<&str> = labels.collect();
    let more = if labels.len() > SHOWN { " …" } else { "" };
    format!("{}: {}{more}", labels.len(), labels[..labels.len().min(SHOWN)].join(" "))
}
