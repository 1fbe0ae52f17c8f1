//! The tables of the worked example in Li Hang, *Statistical Learning Methods*.

use hmmkit::{Cell, Model, Registry, Result, Trellis};

const BALLS: [&str; 3] = ["Red", "White", "Red"];

fn main() -> Result<()> {
    let model = Registry::new().load::<Model<String, String>>("boxes")?;
    let mut decoder = model.decoder();
    let trellis = decoder.trellis(BALLS)?;
    let figure = |value: f64| format!("{value:.6}");

    print_table("alpha", &trellis, |cell| figure(cell.alpha.prob()));
    print_table("beta", &trellis, |cell| figure(cell.beta.prob()));
    print_table("gamma", &trellis, |cell| figure(cell.gamma));
    print_table("delta", &trellis, |cell| figure(cell.delta.prob()));
    print_table("psi", &trellis, |cell| cell.psi.map_or("-", String::as_str).into());

    println!("xi, first step");
    let posteriors = decoder.posteriors(BALLS)?;
    for from in model.states() {
        let row: Vec<_> =
            model.states().map(|to| figure(posteriors.transition(0, from, to))).collect();
        println!("  {from:<6} {}", row.join(" "));
    }
    println!("likelihood, by forward:  {:.6}", trellis.forward_likelihood().prob());
    println!("likelihood, by backward: {:.6}", trellis.backward_likelihood().prob());
    let best = trellis.best_path();
    println!("best path: {:?}, {:.4}", best.states(), best.score().prob());
    println!("likeliest states: {:?}", decoder.decode_posterior(BALLS)?.states());
    Ok(())
}

fn print_table(name: &str, trellis: &Trellis<String>, entry: impl Fn(Cell<&String>) -> String) {
    println!("{name}");
    for (position, ball) in BALLS.iter().enumerate() {
        println!(
            "  {ball:<6} {}",
            trellis.column(position).map(&entry).collect::<Vec<_>>().join(" ")
        );
    }
}
