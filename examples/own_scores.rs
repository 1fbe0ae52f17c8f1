//! Emission scores from outside the model: a guess for an unknown word, and a network's output.

use hmmkit::{Counts, Estimator, Input, Result};

fn main() -> Result<()> {
    let mut counts: Counts<String, String> = Counts::new();
    counts.add([("DET", "the"), ("NOUN", "dog"), ("VERB", "barks")]);
    counts.add([
        ("DET", "a"),
        ("NOUN", "cat"),
        ("VERB", "sees"),
        ("DET", "the"),
        ("NOUN", "birds"),
    ]);
    let model = counts.estimate(Estimator::new())?;

    let mut input = Input::new();
    for word in ["the", "robots", "dances"] {
        if model.symbol_index(word).is_some() {
            input.push(word);
        } else {
            input.push_candidates([("NOUN", 0.5_f64.ln()), ("VERB", 0.5_f64.ln())]);
        }
    }
    println!("with candidates: {:?}", model.decoder().decode(&input)?.states());

    // One log score for each of `model.states()`. Alone, the second row would choose VERB.
    input.clear();
    for row in [[-0.1, -3.0, -3.0], [-4.0, -0.8, -0.6], [-4.0, -1.5, -0.3]] {
        input.push_row(&row);
    }
    let mut decoder = model.decoder();
    println!("with rows: {:?}", decoder.decode(&input)?.states());
    println!("NOUN in the middle: {:.2}", decoder.posteriors(&input)?.state(1, "NOUN"));
    Ok(())
}
