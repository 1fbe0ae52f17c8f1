//! The runners-up: paths of a model, and ways to cut a text.

use hmmkit::text::Segmenter;
use hmmkit::{Model, Registry, Result};

fn main() -> Result<()> {
    let registry = Registry::new();
    let weather = registry.load::<Model<String, String>>("weather")?;
    for path in weather.decoder().n_best(["walk", "shop", "clean"])?.take(3) {
        println!("{:.5} {:?}", path.score().prob(), path.states());
    }

    let segmenter = registry.load::<Segmenter>("jieba-seg")?;
    for (tokens, score) in segmenter.worker().n_best("南京市长江大桥")?.take(3) {
        println!("{score:.2} {:?}", tokens.iter().map(|token| token.text()).collect::<Vec<_>>());
    }
    Ok(())
}
