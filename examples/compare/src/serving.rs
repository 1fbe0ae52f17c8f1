//! What a service pays to load trained segmenters: time and peak memory, in a process of its own.

use std::path::Path;

use anyhow::{Result, ensure};
use hmmkit::text::{Annotator, Input, Segmenter, Trainer};
use hmmkit::{Load, Save};

use crate::Bench;
use crate::growth::{in_new_process, peak_megabytes};
use crate::timing::{best_of, timed};

const LARGE: [&str; 2] = ["en_ewt-train", "pt_bosque-train"];
const SMALL: [&str; 5] =
    ["lt_alksnis-dev", "en_ewt-dev", "pt_bosque-dev", "vi_vtb-dev", "zh_gsdsimp-dev"];

pub fn loading(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
    for name in LARGE.into_iter().chain(SMALL) {
        Trainer::new().segmenter_with_tags(&bench.treebank(name)?)?.save(file(name))?;
        report(name, &[file(name)])?;
    }
    // A file that is loaded twice by its path is two models.
    report("ten small models", &[SMALL, SMALL].map(|names| names.map(file)).concat())?;
    report("no model", &[])
}

fn report(label: &str, files: &[String]) -> Result<()> {
    let arguments = Vec::from_iter(["--serve"].into_iter().chain(files.iter().map(String::as_str)));
    let (loading, (answering, peak)): (f64, (f64, f64)) =
        best_of(7, || in_new_process(&arguments))?;
    let bytes: u64 =
        files.iter().map(|file| Ok(Path::new(file).metadata()?.len())).sum::<Result<_>>()?;
    println!(
        "{label:<18} {:>5.1} MB on disk; loads in {:>4.0} ms; first answer in {:.2} ms; {peak:.0} MB at the peak",
        bytes as f64 / 1e6,
        1e3 * loading,
        1e3 * answering
    );
    Ok(())
}

/// Loads every file, then asks each for a sentence with lemmas. Prints both times and the peak memory.
pub fn serve_here(files: &[&str]) -> Result<()> {
    let (loading, segmenters) =
        timed(|| Ok(files.iter().map(Segmenter::load).collect::<Result<Vec<_>, _>>()?))?;
    let (answering, ()) = timed(|| {
        for segmenter in &segmenters {
            let mut annotator = Annotator::new(segmenter).with_lemmas()?;
            let first = annotator.annotate(Input::document("The dogs were barking.")).next();
            ensure!(first.transpose()?.is_some(), "there was no sentence");
        }
        Ok(())
    })?;
    println!("{}", serde_json::to_string(&(loading, (answering, peak_megabytes()?)))?);
    Ok(())
}
