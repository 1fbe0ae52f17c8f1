//! Models with thousands of states: an input method's bigram, tags of spans, and a ring.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use hmmkit::lattice::Lattice;
use hmmkit::text::{Sentence, Tagger};
use hmmkit::{BaumWelch, Counts, Ends, Estimator, Load, Model, Save, SearchOptions};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Bench;
use crate::growth::{in_new_process, peak_megabytes};
use crate::timing::{race, report, time_each, timed};

const CANDIDATES: u32 = 30;

/// Characters emit syllables. Both are numbers.
type Bigram = Model<u32, u32>;

/// Sentences over 12,000 characters whose frequencies follow Zipf's law, with 100,000 different pairs.
fn generated_sentences() -> Vec<Vec<u32>> {
    const CHARACTERS: u32 = 12_000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut draw = || f64::from(CHARACTERS).powf(rng.random()) as u32;
    let mut pairs = BTreeSet::new();
    let mut sentences: Vec<Vec<u32>> = Vec::new();
    while pairs.len() < 100_000 {
        let rare = sentences.len() as u32 % CHARACTERS;
        let sentence = Vec::from_iter((0..12).map(|at| if at == 6 { rare } else { draw() }));
        pairs.extend(sentence.windows(2).map(|pair| (pair[0], pair[1])));
        sentences.push(sentence);
    }
    sentences
}

fn syllables(sentence: &[u32], characters: u32) -> Vec<u32> {
    sentence.iter().map(|character| character % (characters / CANDIDATES)).collect()
}

fn estimate(sentences: &[Vec<u32>], characters: u32) -> Result<Bigram> {
    let mut counts = Counts::new();
    for sentence in sentences {
        counts.add(sentence.iter().copied().zip(syllables(sentence, characters)));
    }
    Ok(counts.estimate(Estimator::new().ends(Ends::Free))?)
}

/// A bigram as a lattice takes it: emissions on spans, and pairs looked up in a hash map.
struct Tables {
    emitters: HashMap<u32, Vec<(u32, f64)>>,
    starts: HashMap<u32, f64>,
    pairs: HashMap<(u32, u32), f64>,
    /// By character: its back-off factors as a source and as a target.
    factors: Vec<(f64, f64)>,
}

impl Tables {
    fn new(model: &Bigram) -> Self {
        let mut emitters = HashMap::<_, Vec<_>>::new();
        for (&state, &symbol, weight) in model.emissions() {
            emitters.entry(symbol).or_default().push((state, weight.log_prob()));
        }
        let mut factors = vec![(0.0, 0.0); 1 + *model.states().max().unwrap_or(&0) as usize];
        for (&state, from, to) in model.backoff() {
            factors[state as usize] = (from.log_prob(), to.log_prob());
        }
        Self {
            emitters,
            starts: model.states().map(|&state| (state, model.start(state).log_prob())).collect(),
            pairs: model
                .transitions()
                .map(|(&from, &to, weight)| ((from, to), weight.log_prob()))
                .collect(),
            factors,
        }
    }

    fn decode(&self, lattice: &mut Lattice<u32>, syllables: &[u32]) -> Result<(Vec<u32>, f64)> {
        lattice.reset(syllables.len());
        for (at, syllable) in syllables.iter().enumerate() {
            for &(state, weight) in &self.emitters[syllable] {
                lattice.push(at..at + 1, state, weight)?;
            }
        }
        let unlisted =
            |from: u32, to: u32| self.factors[from as usize].0 + self.factors[to as usize].1;
        let pair = |left: Option<&u32>, right: Option<&u32>| match (left, right) {
            (Some(&from), Some(&to)) => {
                self.pairs.get(&(from, to)).copied().unwrap_or_else(|| unlisted(from, to))
            }
            (None, Some(first)) => self.starts[first],
            (_, None) => 0.0,
        };
        let path = lattice.with_pairs(pair).best()?;
        Ok((path.spans().map(|span| *span.label()).collect(), path.score().log_prob()))
    }
}

/// Counts, saves, loads and decodes, and prints the file's size, the peak, and two times in seconds.
pub fn bigram_here() -> Result<()> {
    let sentences = generated_sentences();
    let file = estimate(&sentences, 12_000)?.to_ron()?;
    let (loading, model) = timed(|| Ok(Bigram::from_ron(&file)?))?;
    let (first, _) = timed(|| Ok(model.decoder().decode(syllables(&sentences[0], 12_000))?))?;
    println!("[{}, {}, {loading}, {first}]", file.len() as f64 / 1e6, peak_megabytes()?);
    Ok(())
}

pub fn bigram(_: &Bench) -> Result<()> {
    let [file, peak, loading, first]: [f64; 4] = in_new_process(&["--bigram"])?;
    println!(
        "a file of {file:.1} MB; {peak:.0} MB at the peak; loading {:.0} ms; then the first answer {:.1} ms",
        1e3 * loading,
        1e3 * first
    );
    let sentences = generated_sentences();
    let model = estimate(&sentences, 12_000)?;
    let tables = Tables::new(&model);
    let typed =
        Vec::from_iter(sentences.iter().take(1_000).map(|sentence| syllables(sentence, 12_000)));
    let mut decoder = model.decoder();
    let mut lattice = Lattice::new();
    let (ours, theirs) = race(
        7,
        || {
            timed(|| {
                typed
                    .iter()
                    .map(|line| Ok(decoder.decode(line)?.score().log_prob()))
                    .sum::<Result<f64>>()
            })
        },
        || {
            timed(|| {
                typed
                    .iter()
                    .map(|line| Ok(tables.decode(&mut lattice, line)?.1))
                    .sum::<Result<f64>>()
            })
        },
    )?;
    ensure!((ours.1 / theirs.1 - 1.0).abs() < 1e-9, "{} here, {} by the lattice", ours.1, theirs.1);
    let work = format!("{} states, {} pairs", model.states().len(), tables.pairs.len());
    report(&work, "a lattice", ours.0, theirs.0, 12 * typed.len());
    Ok(())
}

/// The accuracy of a bigram of the news' characters, on paragraphs that it has not seen.
pub fn lattice_pruning(bench: &Bench) -> Result<()> {
    let mut codes = HashMap::new();
    let mut code = |character| {
        let next = codes.len() as u32;
        *codes.entry(character).or_insert(next)
    };
    let news = bench.news()?;
    let clauses = news
        .iter()
        .flat_map(|line| line.split(|c: char| !c.is_alphabetic()))
        .filter(|clause| !clause.is_empty());
    let clauses: Vec<Vec<u32>> =
        clauses.map(|clause| clause.chars().map(&mut code).collect()).collect();
    let characters = codes.len() as u32;
    let (seen, unseen) = clauses.split_at(clauses.len() - 2_000);
    let tables = Tables::new(&estimate(seen, characters)?);
    for k in [usize::MAX, 10, 4, 1] {
        let mut lattice = Lattice::new().with_options(SearchOptions::new().top_k(k));
        let (seconds, right) = timed(|| {
            let right_in = |clause: &Vec<u32>| {
                let (path, _) = tables.decode(&mut lattice, &syllables(clause, characters))?;
                Ok(path.iter().zip(clause).filter(|(ours, truth)| ours == truth).count())
            };
            unseen.iter().map(right_in).sum::<Result<usize>>()
        })?;
        let share = 100.0 * right as f64 / unseen.concat().len() as f64;
        println!("K = {k:>20}: {share:.2}% of characters are right, in {:.0} ms", 1e3 * seconds);
    }
    Ok(())
}

pub fn load_tagger_here(file: &str) -> Result<()> {
    ensure!(Tagger::load(file)?.tag(["first7", "last7"])? == ["B-7", "I-7"]);
    println!("{}", peak_megabytes()?);
    Ok(())
}

pub fn span_tags(_: &Bench) -> Result<()> {
    let entity = |kind| {
        Sentence::tagged([
            (format!("first{kind}"), format!("B-{kind}")),
            (format!("last{kind}"), format!("I-{kind}")),
        ])
    };
    let (seconds, tagger) = timed(|| Ok(Tagger::train(&Vec::from_iter((0..2_500).map(entity)))?))?;
    let file = tempfile::NamedTempFile::new()?;
    tagger.save(file.path())?;
    let peak: f64 = in_new_process(&["--load-tagger", &file.path().to_string_lossy()])?;
    println!("5,000 tags of spans train in {seconds:.1} s, and load and tag in {peak:.0} MB");
    Ok(())
}

pub fn ring(_: &Bench) -> Result<()> {
    const STATES: u32 = 16_384;
    let mut builder = Model::builder().start([(0, 1.0)]);
    for state in 0..STATES {
        builder = builder
            .transition(state, [(state, 0.5), ((state + 1) % STATES, 0.5)])
            .emission(state, [(state % 4, 0.7), ((state + 1) % 4, 0.3)]);
    }
    let model: Bigram = builder.build()?;
    let symbols = Vec::from_iter(model.sampler(0).sample(1_000)?.into_iter().map(|pair| *pair.1));
    let decode = || time_each([&symbols], |symbols| Ok(model.decoder().decode(symbols)?));
    let score = || time_each([&symbols], |symbols| Ok(model.decoder().likelihood(symbols)?));
    let fit = || {
        time_each([&symbols], |symbols| Ok(model.fit([symbols], BaumWelch::new().max_updates(1))?))
    };
    let (decoding, scoring) = race(5, decode, score)?;
    let (_, fitting) = race(3, decode, fit)?;
    println!(
        "decoding {:.1} ms; scoring takes {:.2} times that, and a fit of one update {:.1} times",
        1e3 * decoding.0,
        scoring.0 / decoding.0,
        fitting.0 / decoding.0
    );
    Ok(())
}
