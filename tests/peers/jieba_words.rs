//! The dictionary models against jieba's own calls.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use hmmkit::format::TextReader;
use hmmkit::text::{Segmenter, Token, UserWords};
use hmmkit::{Floor, Load, Model, Registry, Save};
use serde::Deserialize;

use crate::{ask_python, treebank};

#[derive(Deserialize)]
struct Cuts {
    cut: Vec<Vec<String>>,
    no_hmm: Vec<Vec<String>>,
    search: Vec<Vec<String>>,
    tagged: Vec<Vec<String>>,
    folder: PathBuf,
}

/// Common characters, each followed by its traditional form.
const TRADITIONAL: &str = "国國为為会會学學时時个個来來发發对對开開长長东東与與于於后後这這说說们們经經过過动動现現\
    业業电電区區车車军軍门門华華间間产產体體两兩进進号號机機关關从從并並称稱县縣实實战戰员員湾灣书書马馬";

/// Every clause of the treebank, and each again in traditional characters and with a rare one.
fn clauses() -> Vec<String> {
    let pairs: Vec<char> = TRADITIONAL.chars().collect();
    let traditional = |c| pairs.chunks(2).find(|pair| pair[0] == c).map_or(c, |pair| pair[1]);
    let sentences = [treebank("zh_gsdsimp-dev"), treebank("zh_gsdsimp-test")].concat();
    let clauses = sentences
        .iter()
        .flat_map(|sentence| sentence.text().split(|c| !('\u{4e00}'..='\u{9fd5}').contains(&c)));
    let forms = |(number, clause): (usize, &str)| {
        let mut with_rare: Vec<char> = clause.chars().collect();
        with_rare.insert(number % (with_rare.len() + 1), ['龘', '镕', '讚'][number % 3]);
        [clause.to_owned(), clause.chars().map(traditional).collect(), String::from_iter(with_rare)]
    };
    clauses.filter(|clause| !clause.is_empty()).enumerate().flat_map(forms).collect()
}

fn assert_same(
    what: &str,
    clauses: &[String],
    theirs: &[Vec<String>],
    mut cut: impl FnMut(&str) -> Vec<String>,
) {
    assert!(theirs.len() == clauses.len() && clauses.len() > 10_000);
    clauses
        .iter()
        .zip(theirs)
        .for_each(|(clause, words)| assert_eq!(&cut(clause), words, "{what}"));
    println!("{what}: all {} clauses are the same", clauses.len());
}

fn assert_cuts_alike(jieba: &Segmenter, clauses: &[String], cuts: &Cuts) {
    let words = |tokens: Vec<Token>| tokens.iter().map(|token| token.text().into()).collect();
    let (mut worker, no_hmm) = (jieba.worker().floor(Floor::Absorb), jieba.without_hmm().unwrap());
    assert_same("cut", clauses, &cuts.cut, |clause| words(worker.cut(clause)));
    assert_same("cut without the HMM", clauses, &cuts.no_hmm, |clause| words(no_hmm.cut(clause)));
    assert_same("cut for search", clauses, &cuts.search, |clause| {
        words(worker.cut_for_search(clause))
    });
}

#[test]
#[ignore = "needs Python and treebanks"]
fn words_and_tags_are_jiebas() {
    let (clauses, registry) = (clauses(), Registry::new());
    let cuts: Cuts = ask_python(&["jieba-cuts"], &clauses.join("\n"));
    let [jieba, tagged] =
        ["jieba", "jieba-tagged"].map(|name| registry.load::<Segmenter>(name).unwrap());
    assert_cuts_alike(&jieba, &clauses, &cuts);
    let mut worker = tagged.worker().floor(Floor::Absorb);
    assert_same("posseg.cut", &clauses, &cuts.tagged, |clause| {
        worker.cut(clause).iter().map(Token::to_string).collect()
    });

    let dictionary = TextReader::open(cuts.folder.join("dict.txt")).unwrap();
    let hmm = registry.load::<Model<String, char>>("jieba-seg").unwrap();
    let file = Segmenter::from_dictionary(dictionary, &hmm).unwrap().to_ron().unwrap();
    let from_total = |file: &str| file[file.find("total:").unwrap()..].to_owned();
    assert!(
        from_total(&file) == from_total(&jieba.to_ron().unwrap()),
        "the built-in words are not dict.txt"
    );
    assert_cuts_alike(&Segmenter::from_ron(&file).unwrap(), &clauses, &cuts);
}

#[test]
#[ignore = "needs Python and treebanks"]
fn user_words_compete_as_in_jieba() {
    let (clauses, mut seen) = (clauses(), HashSet::new());
    let starts = clauses
        .iter()
        .step_by(7)
        .enumerate()
        .map(|(at, clause)| String::from_iter(clause.chars().take(2 + at % 3)));
    let words = starts.filter(|word| word.chars().count() > 1 && seen.insert(word.clone()));
    let list: String = words
        .zip(["", " 0", "", " 50", " 2000 n"].iter().cycle())
        .map(|(word, rest)| format!("{word}{rest}\n"))
        .collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, list).unwrap();
    let cuts = ask_python(&["jieba-cuts", file.path().to_str().unwrap()], &clauses.join("\n"));
    let words = UserWords::read(TextReader::open(file.path()).unwrap()).unwrap();
    let jieba = Registry::new().load::<Segmenter>("jieba").unwrap();
    assert_cuts_alike(&jieba.with_words(&words).unwrap(), &clauses, &cuts);
}

#[test]
#[ignore = "needs Python and treebanks"]
fn whole_sentences_are_cut_at_least_as_well() {
    let gold = treebank("zh_gsdsimp-test");
    let cuts: Cuts = ask_python(
        &["jieba-cuts"],
        &Vec::from_iter(gold.iter().map(|sentence| sentence.text())).join("\n"),
    );
    let spans = |words: &mut dyn Iterator<Item = &str>| -> HashSet<(usize, usize)> {
        let lengths = words
            .map(|word| word.split_whitespace().map(str::len).sum())
            .filter(|&len: &usize| len > 0);
        lengths.scan(0, |at, len| Some((std::mem::replace(at, *at + len), len))).collect()
    };
    let (mut correct, mut words) = (0, 0);
    for (sentence, cut) in gold.iter().zip(&cuts.cut) {
        let (gold, cut) =
            (spans(&mut sentence.words()), spans(&mut cut.iter().map(String::as_str)));
        (correct, words) =
            (correct + gold.intersection(&cut).count(), words + gold.len() + cut.len());
    }
    let f1 = |name| {
        100.0 * Registry::new().load::<Segmenter>(name).unwrap().evaluate(&gold).unwrap().f1()
    };
    let (ours, theirs) = (f1("jieba"), 200.0 * correct as f64 / words as f64);
    println!(
        "word F1: {ours:.2}, and {theirs:.2} in jieba itself; jieba-tagged {:.2}, jieba-pos {:.2}",
        f1("jieba-tagged"),
        f1("jieba-pos")
    );
    assert!(ours >= theirs);
}
