//! Tagging words with or without confidence, for plain lines and for CoNLL-U.

use hmmkit::text::TaggerWorker;

pub fn tag_words<'t, 'w>(
    worker: &mut TaggerWorker<'t>,
    words: impl Iterator<Item = &'w str>,
    with_confidence: bool,
) -> hmmkit::Result<Vec<(&'t str, Option<f64>)>> {
    Ok(match with_confidence {
        true => {
            worker.tag_with_confidence(words)?.into_iter().map(|(tag, p)| (tag, Some(p))).collect()
        }
        false => worker.tag(words)?.into_iter().map(|tag| (tag, None)).collect(),
    })
}
