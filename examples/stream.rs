//! Decoding symbols as they come, in memory that does not grow with them.

use hmmkit::{Model, Registry, Result};

fn main() -> Result<()> {
    let model = Registry::new().load::<Model<String, char>>("jieba-seg")?;
    let mut stream = model.decoder().stream().max_lag(100);
    for symbol in "王龘今天去北京大学".chars() {
        let settled = stream.push([symbol])?;
        let forced = if settled.forced().is_empty() { "" } else { ", forced by the lag" };
        println!("{symbol} settles {:?}{forced}", settled.states());
    }
    let (rest, score) = stream.finish()?;
    println!("the end settles {:?}, with score {score:.3}", rest.states());
    Ok(())
}
