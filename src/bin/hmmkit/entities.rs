//! Entities as JSON, or as plain text.

use std::io::Write;

use anyhow::Result;
use hmmkit::text::{Entity, Tagger};

use crate::args::usage_error;
use crate::json;
use crate::plain::write_word;

pub fn check(tagger: Option<&Tagger>) -> Result<()> {
    match tagger.is_some_and(Tagger::has_entities) {
        true => Ok(()),
        false => Err(usage_error(
            "--entities needs a model whose tags mark spans, as B-PER and I-PER do",
        )),
    }
}

/// The entities' ranges are bytes of `text`, which starts at `offset` in the input.
pub fn write(
    output: &mut impl Write,
    entities: &[Entity],
    text: &str,
    offset: usize,
    as_json: bool,
) -> Result<()> {
    let entities = entities.iter().map(|entity| json::Entity {
        text: &text[entity.range.clone()],
        start: offset + entity.range.start,
        end: offset + entity.range.end,
        kind: entity.kind,
        confidence: entity.confidence,
    });
    if as_json {
        return json::write(output, &json::array(entities));
    }
    for (at, entity) in entities.enumerate() {
        output.write_all(if at > 0 { b"\t" } else { b"" })?;
        let words = Vec::from_iter(entity.text.split_whitespace()).join(" ");
        write_word(output, &words, Some(entity.kind), Some(entity.confidence))?;
    }
    Ok(())
}
