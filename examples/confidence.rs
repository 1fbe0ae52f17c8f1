//! How sure the model is of each state, and of each whole word.

use hmmkit::text::Segmenter;
use hmmkit::{Model, Registry, Result};

fn main() -> Result<()> {
    let registry = Registry::new();
    let boxes = registry.load::<Model<String, String>>("boxes")?;
    let (mut decoder, balls) = (boxes.decoder(), ["Red", "White", "Red"]);
    let (path, posteriors) = (decoder.decode(balls)?, decoder.posteriors(balls)?);
    for (position, &state) in path.states().iter().enumerate() {
        println!("box {state}: {:.3}", posteriors.state(position, state));
    }

    let segmenter = registry.load::<Segmenter>("jieba-seg")?;
    for (token, confidence) in
        segmenter.worker().cut_with_confidence("小明硕士毕业于中国科学院计算所")?
    {
        println!("{token}: {confidence:.3}{}", if confidence < 0.5 { " (doubtful)" } else { "" });
    }
    Ok(())
}
