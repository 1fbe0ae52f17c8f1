//! Taggers and trained segmenters on text that is not spelt as their corpus was.

use hmmkit::text::{CorpusFormat, Segmenter, Sentence, TagColumn, Tagger, Trainer};
use hmmkit::{Load, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use unicode_normalization::UnicodeNormalization;

use crate::support::*;

const TEXTS: [&str; 4] = [
    "Ela não vai à escola do avô.",
    "Ele disse \"não\" e sentou-se na 'casa' d'água.",
    "We don't think it's the dog's café.",
    "Tôi mua cá, thịt và rau.",
];

/// Respells text at random, from a seed.
struct Respeller(Xoshiro256PlusPlus);

impl Respeller {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.random_range(..items.len())]
    }

    fn respell(&mut self, text: &str) -> String {
        let mut respelt = String::new();
        for c in text.chars() {
            match c {
                '\'' => respelt.push(self.pick(&['\'', '’', '‘', 'ʼ'])),
                '"' => respelt.push(self.pick(&['"', '“', '”', '„', '«', '»'])),
                _ if self.pick(&[true, false]) => respelt.extend(c.nfd()),
                _ => respelt.push(c),
            }
            respelt.push_str(self.pick(&["", "", "", "", "\u{ad}", "\u{200e}", "\u{202b}"]));
        }
        respelt
    }
}

fn from_conllu(text: &str) -> Vec<Sentence> {
    CorpusFormat::Conllu(TagColumn::Upos).read(reader(text)).unwrap()
}

/// The Portuguese sample, with a sentence that has accents and quotes, and its forms as `spell`
/// gives them.
fn treebank(mut spell: impl FnMut(&str) -> String) -> Vec<Sentence> {
    let rows = [
        ("Não", "ADV", "_"),
        ("é", "AUX", "_"),
        ("\"", "PUNCT", "SpaceAfter=No"),
        ("d'", "ADP", "SpaceAfter=No"),
        ("água", "NOUN", "SpaceAfter=No"),
        ("\"", "PUNCT", "SpaceAfter=No"),
        (".", "PUNCT", "_"),
    ];
    let rows = (1..).zip(rows).map(|(id, (form, tag, misc))| {
        format!("{id}\t{}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n", spell(form))
    });
    [corpus("portuguese.conllu"), from_conllu(&(String::from_iter(rows) + "\n"))].concat()
}

fn train(corpus: &[Sentence]) -> Segmenter {
    Trainer::new().segmenter_with_tags(corpus).unwrap()
}

fn words(segmenter: &Segmenter, text: &str) -> String {
    joined(segmenter.cut(text).iter().map(|token| token.text()))
}

#[test]
fn respelling_changes_no_tag() {
    let frozen = ["v1/tagger.ron", "v2/tagger.ron", "v3/tagger.ron"];
    let frozen = frozen.map(|name| Tagger::load(data(name)).unwrap());
    let mut respeller = Respeller::new(1);
    for tagger in frozen.into_iter().chain([Tagger::train(&treebank(str::to_owned)).unwrap()]) {
        for text in TEXTS.repeat(20) {
            let respelt = Vec::from_iter(text.split(' ').map(|word| respeller.respell(word)));
            assert_eq!(
                tagger.worker().tag_with_confidence(&respelt).unwrap(),
                tagger.worker().tag_with_confidence(text.split(' ')).unwrap(),
                "{respelt:?}"
            );
        }
    }
}

#[test]
fn respelling_moves_no_boundary() {
    let frozen = ["v1/segmenter.ron", "v2/tagged.ron", "v3/tagged.ron"];
    let frozen = frozen.map(|name| Segmenter::load(data(name)).unwrap());
    let mut respeller = Respeller::new(2);
    for segmenter in frozen.into_iter().chain([train(&treebank(str::to_owned))]) {
        let cut = |text: &str| {
            let letters =
                |word: &str| String::from_iter(word.nfd().filter(char::is_ascii_alphanumeric));
            let tokens = segmenter.cut(text);
            joined(
                tokens.iter().map(|token| format!("{}/{:?}", letters(token.text()), token.tag())),
            )
        };
        for text in TEXTS.repeat(20) {
            let respelt = respeller.respell(text);
            assert_eq!(cut(&respelt), cut(text), "{respelt:?}");
        }
    }
}

#[test]
fn a_respelt_corpus_trains_the_same_model_and_gets_the_same_score() {
    let mut respeller = Respeller::new(3);
    let plain = treebank(str::to_owned);
    let segmenter = Trainer::new().words([("d'água", None)]).segmenter_with_tags(&plain).unwrap();
    let tagger = Tagger::train(&plain).unwrap();
    for _ in 0..5 {
        let respelt = treebank(|word| respeller.respell(word));
        let listed = respeller.respell("d'água");
        let other = Trainer::new().words([(&*listed, None)]).segmenter_with_tags(&respelt);
        assert_eq!(other.unwrap().to_ron().unwrap(), segmenter.to_ron().unwrap());
        assert_eq!(Tagger::train(&respelt).unwrap().to_ron().unwrap(), tagger.to_ron().unwrap());
        assert_eq!(segmenter.evaluate(&respelt).unwrap(), segmenter.evaluate(&plain).unwrap());
        assert_eq!(tagger.evaluate(&respelt).unwrap(), tagger.evaluate(&plain).unwrap());
    }
}

#[test]
fn a_word_of_invisible_characters_is_not_scored() {
    let corpus = [Sentence::tagged([("We", "PRON"), ("\u{200b}", "X"), ("went", "VERB")])];
    let report = train(&corpus).evaluate(&corpus).unwrap();
    assert_eq!((report.gold_words, report.f1()), (2, 1.0));
}

#[test]
fn a_saved_tagger_that_knows_only_curly_apostrophes_takes_straight_ones() {
    for name in ["v1/tagger.ron", "v2/tagger.ron"] {
        let file = std::fs::read_to_string(data(name)).unwrap().replace("\"can\":", "\"c’n\":");
        let tagger = Tagger::from_ron(&file).unwrap();
        let tags = |word| tagger.worker().tag_with_confidence(["We", word, "fish"]).unwrap();
        assert!(tagger.knows("c'n"));
        assert_eq!(tags("c'n"), tags("c’n"));
    }
}

#[test]
fn punctuation_is_split_off_though_the_corpus_has_spaces_round_it() {
    let lines = ["Tôi mua cá , thịt .", "Anh ở TP. Huế , tôi ở Q. Ba .", "Họ ăn rau , cá ."];
    let rows = |line: &str| {
        let row = |(id, form)| format!("{id}\t{form}\t_\tX\t_\t_\t_\t_\t_\t_\n");
        String::from_iter((1..).zip(line.split(' ')).map(row)) + "\n"
    };
    let segmenter = train(&from_conllu(&lines.map(rows).concat()));
    assert_eq!(words(&segmenter, "Tôi mua cá, thịt và rau."), "Tôi mua cá , thịt và rau .");
    assert_eq!(words(&segmenter, "Anh ở TP. Huế (xa)!"), "Anh ở TP. Huế ( xa ) !");
}

#[test]
fn lists_of_numbers_come_apart() {
    let segmenter = train(&corpus("english.pos"));
    for list in ["2019,2020,2021", "2019,2020", "8,16,32GB", "1.5,2.5", "1,2,345"] {
        assert_eq!(words(&segmenter, list), list.replace(',', " , "));
    }
    for number in ["3,14", "12,345.5", "1,234,567", "4.300,00", "12,34,567", "3,14159"] {
        assert_eq!(words(&segmenter, number), number);
    }
    let saved = Segmenter::load(data("v2/tagged.ron")).unwrap();
    assert_eq!(words(&saved, "2019,2020,2021"), "2019 , 2020 , 2021");
}
