//! Scripts without case, and those whose case or marks have rules of their own.

use hmmkit::text::{CorpusReader, Segmenter, Trainer, UserWords};

use crate::support::*;

/// Trains on one sentence of rows `ID FORM LEMMA UPOS`, with spaces between its tokens.
fn trained_on(rows: &[&str]) -> Segmenter {
    let line = |row: &&str| row.replace(' ', "\t") + &"\t_".repeat(6) + "\n";
    let conllu = (String::from_iter(rows.iter().map(line)) + "\n").repeat(20);
    let corpus = CorpusReader::tagged().read(reader(&conllu)).unwrap();
    Trainer::new().segmenter_with_tags(&corpus).unwrap()
}

fn words(segmenter: &Segmenter, text: &str) -> String {
    joined(segmenter.cut(text).iter().flat_map(|token| token.words()).map(|word| word.0))
}

#[test]
fn a_listed_word_cuts_into_no_word_of_a_script_with_spaces() {
    let listed = UserWords::new(["دان", "שלו", "राम", "서울", "São Paulo"]).unwrap();
    let segmenter = builtin::<Segmenter>("jieba-seg").with_words(&listed).unwrap();
    assert_eq!(words(&segmenter, "دانشگاه שלום रामपुर 서울에"), "دانشگاه שלום रामपुर 서울 에");
    assert_eq!(segmenter.cut("São\u{a0}Paulo").len(), 1);
}

#[test]
fn search_mode_gives_the_parts_of_a_name_in_any_script() {
    let jieba = Segmenter::jieba();
    for parts in [["보고서", "최종"], ["मेरी", "किताब"], ["كتاب", "جديد"], ["レポート", "2024"]]
    {
        let name = parts.join("_") + ".pdf";
        let found = Vec::from_iter(jieba.cut_for_search(&name).iter().map(|token| token.text()));
        assert!(parts.iter().all(|part| found.contains(part)), "{found:?}");
    }
}

#[test]
fn addresses_and_numbers_of_other_languages() {
    let jieba = Segmenter::jieba();
    for whole in ["sean.o'brien@example.com", "https://hi.wikipedia.org/wiki/भारत", "१२,३४५"]
    {
        assert_eq!(words(&jieba, whole), whole);
    }
    for parted in ["' a@b.com '", "l ' info@b.fr", "http://a.com , http://b.com", "٢٠١٩ ، ٢٠٢٠"]
    {
        assert_eq!(words(&jieba, &parted.replace(' ', "")), parted);
    }
}

#[test]
fn hyphens_that_look_alike_are_folded() {
    let jieba = Segmenter::jieba().with_words(&UserWords::new(["Wi-Fi"]).unwrap()).unwrap();
    let tokens = jieba.cut("Wi\u{2011}Fi Wi\u{2010}Fi");
    assert_eq!(joined(tokens.iter().map(|token| token.folded())), "wi-fi wi-fi");
}

#[test]
fn an_acronym_does_not_tag_the_common_word() {
    let english = trained_on(&["1 tell tell VERB", "2 us we PRON", "3 Lee Lee PROPN"]);
    let listed = UserWords::read(reader("US\tPROPN\nNASA\tORG")).unwrap();
    let english = english.with_words(&listed).unwrap();
    assert_eq!(joined(english.cut("tell us US nasa")), "tell/VERB us/PRON US/PROPN nasa/ORG");
}

#[test]
fn capitals_find_a_final_sigma_and_a_dotless_i() {
    let greek =
        trained_on(&["1-2 στους _ _", "1 σε σε ADP", "2 τους ο DET", "3 δρόμους δρόμος NOUN"]);
    assert_eq!(words(&greek, "ΣΤΟΥΣ δρόμους"), "ΣΕ ΤΟΥΣ δρόμους");
    let turkish = trained_on(&["1 kızlar kız NOUN", "2 aldı al VERB"]);
    let morphology = turkish.morphology().unwrap().unwrap();
    let analyses = morphology.analyse([("KIZLAR", Some("NOUN")), ("ALDI", Some("VERB"))]).unwrap();
    assert_eq!(joined(analyses.iter().filter_map(|each| each.lemma.as_ref())), "kız al");
}

#[test]
fn a_vowel_mark_stays_with_its_clitic() {
    let hosts = ["كتاب", "قلم", "بيت", "باب", "ولد", "شمس", "قمر", "نهر"];
    let rows = Vec::from_iter((1..).step_by(2).zip(hosts).flat_map(|(id, host)| {
        let next = id + 1;
        [
            format!("{id}-{next} و{host} _ _"),
            format!("{id} و و CCONJ"),
            format!("{next} {host} {host} NOUN"),
        ]
    }));
    let arabic = trained_on(&Vec::from_iter(rows.iter().map(String::as_str)));
    assert_eq!(words(&arabic, "وَقَلَم"), "وَ قَلَم");
}
