//! From running text to full CoNLL-U, against UDPipe 1 without its parser.

use anyhow::{Result, ensure};
use hmmkit::text::{Annotator, ConlluWriter, Input, Trainer};
use serde_json::json;

use crate::Bench;
use crate::python::Python;
use crate::timing::{best_of, race, report, timed};

pub fn documents(bench: &Bench) -> Result<()> {
    for name in ["en_ewt", "lt_alksnis"] {
        let segmenter =
            Trainer::new().segmenter_with_tags(&bench.treebank(&format!("{name}-dev"))?)?;
        let test = bench.treebank(&format!("{name}-test"))?;
        let text = Vec::from_iter(test.iter().map(|sentence| sentence.text())).join(" ");
        let mut python = Python::start()?;
        let file = tempfile::NamedTempFile::new()?;
        let treebank = bench.corpora.join(format!("{name}-dev.conllu"));
        python.run::<()>("udpipe_train", &json!({"treebank": treebank, "file": file.path()}))?;

        let writer = ConlluWriter::new(&segmenter)?;
        let annotate = || {
            let mut annotator = Annotator::new(&segmenter).with_lemmas()?;
            let mut output = Vec::new();
            for (id, sentence) in (1..).zip(annotator.annotate(Input::document(&text))) {
                writer.write_sentence(&mut output, id, &sentence?)?;
            }
            Ok(output)
        };
        let arguments = json!({"file": file.path(), "text": text});
        let (ours, theirs) = race(
            3,
            || best_of(3, || timed(annotate)),
            || python.run::<String>("udpipe_annotate", &arguments),
        )?;
        ensure!(
            ours.1.len() > 4 * text.len() && theirs.1.len() > 4 * text.len(),
            "one of the two wrote too little"
        );
        report(
            name,
            "UDPipe",
            ours.0,
            theirs.0,
            test.iter().map(|sentence| sentence.words().len()).sum(),
        );
    }
    Ok(())
}
