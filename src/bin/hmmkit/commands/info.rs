//! `hmmkit info`.

use anyhow::Result;
use clap::Args;

use super::TextModel;
use super::any_model::AnyModel;
use crate::context::Context;

/// Describe one model: its kind, its size, and anything odd about it
#[derive(Args)]
#[command(after_help = "Example:\n  hmmkit info -m jieba-pos")]
pub struct Info {
    /// A model, a tagger or a segmenter: a name, or a path that ends in .ron
    #[arg(short, long)]
    model: String,
}

impl Info {
    pub fn run(&self, context: &Context) -> Result<()> {
        let rows = match AnyModel::load(context, &self.model)? {
            AnyModel::Plain(model) => describe(&model),
            AnyModel::Segmenter => {
                vec![("kind", "segmenter".into()), ("states", "4: B M E S".into())]
            }
            AnyModel::Tagger(tagger) => vec![
                ("kind", "tagger".into()),
                ("tags", listing(tagger.tags())),
                ("words", tagger.words().len().to_string()),
                ("column", format!("{:?}", tagger.column()).to_uppercase()),
            ],
        };
        super::print(
            &rows.iter().map(|(name, value)| format!("{name:<13}{value}\n")).collect::<String>(),
        )
    }
}

fn describe(model: &TextModel) -> Vec<(&'static str, String)> {
    let allowed_sets = model.symbols().filter(|&symbol| model.allowed(symbol).is_some());
    let mut rows = vec![("kind", "model".into())];
    rows.extend(model.description().map(|text| ("description", text.into())));
    rows.extend(model.licence().map(|text| ("licence", text.into())));
    rows.extend([
        ("states", listing(model.states().map(String::as_str))),
        ("symbols", model.symbols().len().to_string()),
        ("transitions", model.transitions().count().to_string()),
        ("emissions", model.emissions().count().to_string()),
        ("allowed sets", allowed_sets.count().to_string()),
        (
            "can end in",
            listing(
                model.states().filter(|&state| model.end(state).is_possible()).map(String::as_str),
            ),
        ),
    ]);
    rows.extend(model.warnings().into_iter().map(|warning| ("warning", warning.to_string())));
    rows
}

/// How many there are, and the first few.
fn listing<'a>(labels: impl Iterator<Item = &'a str>) -> String {
    const SHOWN: usize = 18;
    let labels: Vec<&str> = labels.collect();
    let more = if labels.len() > SHOWN { " …" } else { "" };
    format!("{}: {}{more}", labels.len(), labels[..labels.len().min(SHOWN)].join(" "))
}
