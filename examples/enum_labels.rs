//! A model whose states and symbols are enums.

use hmmkit::{Model, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Weather {
    Rainy,
    Sunny,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Activity {
    Walk,
    Shop,
    Clean,
}

fn main() -> Result<()> {
    use {Activity::*, Weather::*};

    let model = Model::builder()
        .start([(Rainy, 0.6), (Sunny, 0.4)])
        .transition(Rainy, [(Rainy, 0.7), (Sunny, 0.3)])
        .transition(Sunny, [(Rainy, 0.4), (Sunny, 0.6)])
        .emission(Rainy, [(Walk, 0.1), (Shop, 0.4), (Clean, 0.5)])
        .emission(Sunny, [(Walk, 0.6), (Shop, 0.3), (Clean, 0.1)])
        .build()?;
    let path = model.decoder().decode([Walk, Shop, Clean])?;
    println!("{:?}, with probability {:.5}", path.states(), path.score().prob());
    Ok(())
}
