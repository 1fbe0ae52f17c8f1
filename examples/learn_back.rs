//! Learning a model back from its own samples, starting from nothing.

use hmmkit::{BaumWelch, Model, Result};

fn main() -> Result<()> {
    let truth = Model::builder()
        .start([("fair", 0.5), ("loaded", 0.5)])
        .transition("fair", [("fair", 0.9), ("loaded", 0.1)])
        .transition("loaded", [("fair", 0.2), ("loaded", 0.8)])
        .emission("fair", [('1', 0.4), ('2', 0.4), ('6', 0.2)])
        .emission("loaded", [('1', 0.05), ('2', 0.05), ('6', 0.9)])
        .build()?;
    let mut sampler = truth.sampler(1);
    let mut rolls: Vec<Vec<char>> = Vec::new();
    for _ in 0..200 {
        rolls.push(sampler.sample(200)?.into_iter().map(|(_, &symbol)| symbol).collect());
    }

    let (learned, report) =
        Model::<u8, char>::fit_random([0, 1], &rolls, BaumWelch::new().max_updates(300))?;
    println!(
        "{:?} after {} updates, at {:.1}",
        report.stop_reason(),
        report.updates(),
        report.final_likelihood()
    );

    // Learned states come in no particular order, so they are told apart by what they emit.
    let loaded = u8::from(learned.emission(1, '6') > learned.emission(0, '6'));
    for (name, state) in [("fair", 1 - loaded), ("loaded", loaded)] {
        let stays = (truth.transition(name, name).prob(), learned.transition(state, state).prob());
        let sixes = (truth.emission(name, '6').prob(), learned.emission(state, '6').prob());
        println!("{name} stays: true {:.3}, learned {:.3}", stays.0, stays.1);
        println!("{name} rolls 6: true {:.3}, learned {:.3}", sixes.0, sixes.1);
    }
    Ok(())
}
