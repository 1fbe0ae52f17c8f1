//! Cuts a sentence on `wasm32-unknown-unknown`. From this folder:
//!
//! ```sh
//! cargo build --target wasm32-unknown-unknown
//! node run.mjs target/wasm32-unknown-unknown/debug/wasm.wasm
//! ```
//!
//! That target has nowhere to print, so a wrong cut panics, which Node sees as a trap.

use hmmkit::text::Segmenter;
use hmmkit::{Registry, Result};

fn main() -> Result<()> {
    let segmenter = Registry::new().load::<Segmenter>("jieba")?;
    // The dictionary lacks 杭研, so the HMM runs too.
    let tokens = segmenter.cut("他来到了网易杭研大厦");
    let words: Vec<_> = tokens.iter().map(|token| token.text()).collect();
    assert_eq!(words, ["他", "来到", "了", "网易", "杭研", "大厦"]);
    Ok(())
}
