//! A tokenizer backend that loads its model by name, and shares it between threads.

use std::sync::Arc;
use std::thread;

use hmmkit::text::Segmenter;
use hmmkit::{Registry, Result};

#[derive(Clone)]
struct Tokenizer {
    segmenter: Arc<Segmenter>,
}

impl Tokenizer {
    fn open(registry: &Registry, name: &str) -> Result<Self> {
        Ok(Self { segmenter: registry.load(name)? })
    }

    /// The words of each document, with their byte offsets.
    fn index<'d>(&self, documents: &[&'d str]) -> Vec<(&'d str, usize)> {
        // One worker for the whole job, so that its buffers are reused.
        let mut worker = self.segmenter.worker();
        let mut words = Vec::new();
        for &document in documents {
            worker.cut_each(document, |token| words.push((token.text(), token.start())));
        }
        words
    }
}

fn main() -> Result<()> {
    let name = std::env::args().nth(1).unwrap_or("jieba-seg".into());
    let tokenizer = Tokenizer::open(&Registry::new().with_dir("models"), &name)?;
    let shards = [&["王龘今天去北京大学", "唯一可以讚美的是"], &["𠮷野家的牛肉饭", "1998年的café"]];
    let threads = shards.map(|shard| {
        let tokenizer = tokenizer.clone();
        thread::spawn(move || tokenizer.index(shard))
    });
    for thread in threads {
        println!("{:?}", thread.join().expect("the thread does not panic"));
    }
    Ok(())
}
