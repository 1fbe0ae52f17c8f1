//! The dictionary models against jieba's own calls.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use hmmkit::format::TextReader;
use hmmkit::text::{Idf, Keywords, Segmenter, Token, UserWords};
use hmmkit::{Load, Model, Registry, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::Deserialize;

use crate::{ask_python, treebank};

type Lines = Vec<Vec<String>>;

#[derive(Deserialize)]
struct Cuts {
    cut: Lines,
    no_hmm: Lines,
    search: Lines,
    all: Lines,
    tagged: Lines,
    tagged_no_hmm: Lines,
    folder: PathBuf,
}

/// Real lines of reviews and of the treebank, the sentences of jieba's own tests if their folder is in
/// `HMMKIT_JIEBA_TESTS`, and lines generated from what jieba's rules tell apart.
fn lines() -> Vec<String> {
    let mut lines: Vec<String> = ask_python(&["jieba-lines"], "");
    lines.extend(treebank("zh_gsdsimp-test").iter().map(|sentence| sentence.text().to_owned()));
    let pieces = [
        "北京", "大学", "的", "了", "杭研", "龘", "學", "恤", "射线", "〇", "𠮷", "T", "IP", "C",
        "ab", "γ", "é", "1", "30", "４", ".", "%", "-", "+", "#", "&", "_", " ", "\t", "，", "(",
        "\u{200b}", "\u{301}",
    ];
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    lines.extend((0..3000).map(|_| {
        String::from_iter((0..rng.random_range(1..14)).map(|_| *pieces.choose(rng).unwrap()))
    }));
    lines
}

fn assert_cuts_alike(models: [&Segmenter; 2], lines: &[String], cuts: &Cuts) {
    let [plain, tagged] = models.map(|model| model.like_jieba().unwrap());
    let [plain_alone, tagged_alone] = [&plain, &tagged].map(|model| model.without_hmm().unwrap());
    let words =
        |tokens: Vec<Token>| Vec::from_iter(tokens.iter().map(|token| token.text().to_owned()));
    let pairs = |tokens: Vec<Token>| Vec::from_iter(tokens.iter().map(Token::to_string));
    assert!(cuts.cut.len() == lines.len() && lines.len() > 4000);
    let mut unfollowed = 0;
    for (at, line) in lines.iter().enumerate() {
        assert_eq!(words(plain.cut(line)), cuts.cut[at]);
        assert_eq!(words(plain_alone.cut(line)), cuts.no_hmm[at]);
        assert_eq!(words(plain.cut_for_search(line)), cuts.search[at]);
        assert_eq!(pairs(tagged_alone.cut(line)), cuts.tagged_no_hmm[at]);
        // jieba is not followed where it loses, repeats or makes up text.
        let written = cuts.tagged[at].iter().map(|pair| pair.rsplit_once('/').unwrap().0);
        let is_whole = String::from_iter(written) == *line;
        assert!(pairs(tagged.cut(line)) == cuts.tagged[at] || !is_whole, "{line}");
        let is_real = cuts.all[at].iter().all(|word| line.contains(word));
        assert!(
            words(plain.cut_all(line)) == cuts.all[at] || !is_real,
            "{line}: {:?}",
            cuts.all[at]
        );
        unfollowed += usize::from(!is_whole || !is_real);
    }
    println!(
        "{} lines are the same in every mode, but for {unfollowed} that jieba garbles",
        lines.len()
    );
    assert!(unfollowed * 100 < lines.len());
}

fn builtins() -> [Segmenter; 2] {
    ["jieba", "jieba-tagged"].map(|name| Segmenter::clone(&Registry::new().load(name).unwrap()))
}

#[test]
#[ignore = "needs Python and treebanks"]
fn words_and_tags_are_jiebas() {
    let lines = lines();
    let cuts: Cuts = ask_python(&["jieba-cuts"], &lines.join("\n"));
    let [jieba, tagged] = builtins();
    assert_cuts_alike([&jieba, &tagged], &lines, &cuts);

    let dictionary = TextReader::open(cuts.folder.join("dict.txt")).unwrap();
    let hmm = Registry::new().load::<Model<String, char>>("jieba-seg").unwrap();
    let file = Segmenter::from_dictionary(dictionary, &hmm).unwrap().to_ron().unwrap();
    let from_total = |file: &str| file[file.find("total:").unwrap()..].to_owned();
    assert!(
        from_total(&file) == from_total(&jieba.to_ron().unwrap()),
        "the built-in words are not dict.txt"
    );
    assert_cuts_alike([&Segmenter::from_ron(&file).unwrap(), &tagged], &lines, &cuts);
}

#[test]
#[ignore = "needs Python and treebanks"]
fn user_words_compete_as_in_jieba() {
    let lines = lines();
    let mut seen = HashSet::new();
    let starts = lines
        .iter()
        .step_by(7)
        .enumerate()
        .map(|(at, line)| String::from_iter(line.chars().take(2 + at % 3)));
    let is_plain = |word: &String| {
        word.chars().all(|c| c.is_alphanumeric() || c == '-') && word.contains(char::is_alphabetic)
    };
    let words = starts.filter(|word| is_plain(word) && seen.insert(word.clone()));
    let list: String = words
        .zip(["", " 0", "", " 50", " 2000 n"].iter().cycle())
        .map(|(word, rest)| format!("{word}{rest}\n"))
        .collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, list).unwrap();
    let cuts = ask_python(&["jieba-cuts", file.path().to_str().unwrap()], &lines.join("\n"));
    let words = UserWords::read(TextReader::open(file.path()).unwrap()).unwrap();
    let [jieba, tagged] = builtins().map(|model| model.with_words(&words).unwrap());
    assert_cuts_alike([&jieba, &tagged], &lines, &cuts);
}

#[test]
#[ignore = "needs Python and treebanks"]
fn keywords_have_jiebas_weights() {
    let documents = Vec::from_iter(lines().chunks(10).take(100).map(|lines| lines.join(" ")));
    let answers: Vec<[Vec<(String, f64)>; 2]> =
        ask_python(&["jieba-keywords"], &documents.join("\n"));
    let [plain, tagged] = builtins().map(|model| model.like_jieba().unwrap());
    let methods = [Keywords::tf_idf(&plain, Idf::jieba()), Keywords::text_rank(&tagged).unwrap()];
    assert_eq!(answers.len(), 100);
    for (document, answers) in documents.iter().zip(answers) {
        for (method, theirs) in methods.iter().zip(answers) {
            let ours = method.extract(document, usize::MAX);
            assert_eq!(ours.len(), theirs.len(), "{document}");
            for (word, weight) in theirs {
                let own = ours.iter().find(|keyword| keyword.text() == word).unwrap();
                assert!((own.weight() - weight).abs() < 1e-9, "{word} in {document}");
            }
        }
    }
}

#[test]
#[ignore = "needs Python and treebanks"]
fn search_mode_finds_jiebas_latin_words() {
    let mut lines: Vec<String> = ask_python(&["jieba-lines"], "");
    lines.extend(treebank("en_ewt-dev").iter().map(|sentence| format!("见{}。", sentence.text())));
    let cuts: Cuts = ask_python(&["jieba-cuts"], &lines.join("\n"));
    let jieba = Segmenter::jieba();
    let mut found = Vec::new();
    for (line, theirs) in lines.iter().zip(&cuts.search) {
        let ours: HashSet<_> = jieba.cut_for_search(line).iter().map(Token::text).collect();
        let is_latin = |word: &&String| word.contains(|c: char| c.is_ascii_alphabetic());
        found.extend(theirs.iter().filter(is_latin).map(|word| ours.contains(word.as_str())));
    }
    let recall =
        100.0 * found.iter().filter(|&&is_found| is_found).count() as f64 / found.len() as f64;
    println!("{recall:.2}% of jieba's {} Latin words are indexed", found.len());
    assert!(recall >= 99.5);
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
