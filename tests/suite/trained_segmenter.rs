//! Segmenters that are trained: with tags, with multiword tokens, and with a word list.

use hmmkit::text::{Segmenter, Sentence, Text, Token, Trainer, UserWords};
use hmmkit::{ErrorKind, Load, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn portuguese() -> Segmenter {
    let trained = Trainer::new().segmenter_with_tags(&corpus("portuguese.conllu")).unwrap();
    Segmenter::from_ron(&trained.to_ron().unwrap()).unwrap()
}

fn words(tokens: &[Token]) -> String {
    joined(
        tokens.iter().flat_map(Token::words).map(|(word, tag)| format!("{word}/{}", tag.unwrap())),
    )
}

#[test]
fn a_multiword_token_keeps_its_place_and_gives_its_words() {
    let segmenter = portuguese();
    let tokens = segmenter.cut("Gosto do livro.");
    assert!(segmenter.has_tags());
    assert_eq!(joined(&tokens), "Gosto/VERB do/ADP+DET livro/NOUN ./PUNCT");
    assert_eq!(words(&tokens), "Gosto/VERB de/ADP o/DET livro/NOUN ./PUNCT");
    assert_eq!(
        (tokens[1].range(), tokens[1].is_multiword(), tokens[2].is_multiword()),
        (6..8, true, false)
    );
    assert_eq!(size_of::<Token>(), size_of::<(&str, &str, u64)>());
}

#[test]
fn its_words_follow_its_case() {
    let segmenter = portuguese();
    for (form, expected) in [("Na", "Em a"), ("NA", "EM A"), ("Ao", "A o"), ("LAVA-SE", "LAVA SE")]
    {
        assert_eq!(joined(segmenter.cut(form)[0].words().map(|(word, _)| word)), expected);
    }
}

#[test]
fn a_known_clitic_is_split_from_an_unseen_host() {
    let segmenter = portuguese();
    assert_eq!(words(&segmenter.cut("Ele vestiu-se.")), "Ele/PRON vestiu/VERB se/PRON ./PUNCT");
    // `do` and `ao` end as this does, but their `o` is no clitic.
    assert!(segmenter.cut("O lobo dorme.").iter().all(|token| !token.is_multiword()));
}

#[test]
fn context_decides_whether_a_form_is_split() {
    let segmenter = portuguese();
    assert!(segmenter.cut("Ela mora nos campos.")[2].is_multiword());
    assert!(!segmenter.cut("Ela nos deu a casa.")[1].is_multiword());
}

#[test]
fn every_way_of_cutting_gives_the_tags() {
    let (segmenter, text) = (portuguese(), "Ele lava-se na casa. Gosto do livro.");
    let (mut worker, tokens) = (segmenter.worker(), segmenter.cut(text));
    assert_eq!(words(&tokens[5..]), words(&segmenter.cut("Gosto do livro.")));
    let (confident, shares): (Vec<_>, Vec<f64>) =
        worker.cut_with_confidence(text).unwrap().into_iter().unzip();
    assert!(confident == tokens && shares.iter().all(|&p| 0.0 < p && p < 1.0), "{shares:?}");
    let best: Vec<_> = worker.n_best(text).unwrap().take(3).map(|entry| entry.0).collect();
    assert!(best[0] == tokens && best[1] != tokens);
    assert!(best.iter().flatten().all(|token| token.tag().is_some()));
    #[cfg(feature = "parallel")]
    assert_eq!(worker.cut_batch([text, " "]), [tokens, vec![]]);
}

#[test]
fn marks_and_user_words_hold() {
    let segmenter = portuguese();
    let kept = segmenter.cut(Text::new("Gosto do livro.").keep_tagged(6..8, "NOUN").unwrap());
    assert_eq!((kept[1].tag(), kept[1].is_multiword()), (Some("NOUN"), false));
    let list = UserWords::new([("São Paulo", Some("CITY")), ("guarda.chuva", None)]).unwrap();
    let tokens = segmenter.cut(list.mark("Gosto do guarda.chuva de São Paulo."));
    assert_eq!(joined(tokens.iter().map(Token::text)), "Gosto do guarda.chuva de São Paulo .");
    assert!(tokens[2].tag().is_some() && tokens[4].tag() == Some("CITY"));
}

#[test]
fn a_deleted_word_is_split() {
    let segmenter = Segmenter::train(&corpus("chinese.seg")).unwrap();
    let words = UserWords::read(reader("学生 0")).unwrap();
    assert_eq!(joined(segmenter.cut("学生。")), "学生 。");
    assert_eq!(joined(segmenter.cut(words.mark("学生。"))), "学 生 。");
}

#[test]
fn evaluation_scores_words_and_tags() {
    let (segmenter, gold) = (portuguese(), corpus("portuguese.conllu"));
    assert_eq!(segmenter.evaluate(&gold).unwrap().f1(), 1.0);
    let report = segmenter.evaluate(&[Sentence::tagged([("livro", "X"), (".", "PUNCT")])]).unwrap();
    assert_eq!((report.f1(), report.tag_f1()), (1.0, Some(0.5)));
    assert_eq!(segmenter.evaluate(&[Sentence::untagged(["livro"])]).unwrap().tag_f1(), None);
    let untagged = Trainer::new().segmenter_with_tags(&corpus("chinese.seg"));
    assert_error(untagged, ErrorKind::InvalidInput, "needs tags");
}

#[test]
fn a_word_list_is_evidence_and_is_saved() {
    // No character comes twice, so only the list can tell where an unseen word ends.
    let mut characters = '一'..'龥';
    let lengths = (0..900_usize).map(|n| 1 + (n * n + n / 7) % 3);
    let list: Vec<String> = lengths.map(|len| characters.by_ref().take(len).collect()).collect();
    let sentences: Vec<_> = list.chunks(6).map(Sentence::untagged).collect();
    let (train, test) = sentences.split_at(100);
    let trainer = Trainer::new().words(list.iter().map(|word| (&**word, None)));
    let file = trainer.segmenter(train).unwrap().to_ron().unwrap();
    let f1 = |segmenter: Segmenter| segmenter.evaluate(test).unwrap().f1();
    assert!(f1(Segmenter::from_ron(&file).unwrap()) > 0.98);
    assert!(f1(Segmenter::train(train).unwrap()) < 0.7);
}

#[test]
fn wide_punctuation_stands_alone_and_numbers_stay_whole() {
    let v1 = Segmenter::load(data("v1/segmenter.ron")).unwrap();
    for segmenter in [Segmenter::train(&corpus("chinese.seg")).unwrap(), v1] {
        let tokens = segmenter.cut("有100，20人；3；5和1,000和３．５");
        let numbers = tokens.iter().filter(|token| !token.text().contains(char::is_alphabetic));
        let expected = ["，", "；", "3", "；"];
        let numbers: Vec<_> = numbers.map(Token::text).collect();
        assert!(expected.iter().all(|mark| numbers.contains(mark)), "{tokens:?}");
        for whole in ["1,000", "３．５"] {
            assert!(tokens.iter().any(|token| token.text().contains(whole)), "{tokens:?}");
        }
    }
}

#[test]
fn a_percentage_is_cut_as_the_corpus_cuts_it() {
    for (taught, expected) in [(&["12%"][..], "涨 了 37.5%"), (&["12", "%"], "涨 了 37.5 %")] {
        let mut corpus = corpus("chinese.seg");
        corpus.extend(vec![Sentence::untagged([&["涨", "了"], taught, &["。"]].concat()); 3]);
        assert_eq!(joined(Segmenter::train(&corpus).unwrap().cut("涨了37.5%")), expected);
    }
}

#[test]
fn accents_stay_with_their_characters_and_long_runs_lose_nothing() {
    let segmenter = Segmenter::train(&corpus("chinese.seg")).unwrap();
    for text in ["学生\u{301}。\u{fe0f}去👩\u{200d}💻".repeat(12_000), "a".repeat(300_000)]
    {
        let tokens = segmenter.cut(&text);
        assert_eq!(tokens.iter().map(Token::text).collect::<String>(), text);
        let joiners = ['\u{301}', '\u{fe0f}', '\u{200d}', '💻'];
        assert!(tokens.iter().all(|token| !token.text().starts_with(joiners)));
    }
}

#[test]
fn the_plain_cut_is_the_decoders_ties_included() {
    let segmenter = Segmenter::train(&corpus("chinese.seg")).unwrap();
    let characters: Vec<char> = "我们学生去图书馆看电影龘龘靐，。 a1%".chars().collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for len in (1..40).cycle().take(600) {
        let text: String =
            (0..len).map(|_| characters[rng.random_range(0..characters.len())]).collect();
        let decoded = segmenter.worker().cut_with_confidence(&text).unwrap();
        assert_eq!(segmenter.cut(&text), Vec::from_iter(decoded.into_iter().map(|entry| entry.0)));
    }
}

#[test]
fn cutting_allocates_nothing_once_warm() {
    let chinese = Segmenter::train(&corpus("chinese.seg")).unwrap();
    for (segmenter, text) in
        [(chinese, "他们1998年用Python看龘电影！ 好"), (portuguese(), "Gosto do livro.")]
    {
        let (mut worker, mut count) = (segmenter.worker(), 0);
        worker.cut_each(text, |_| {});
        let counted = allocation_counter::measure(|| worker.cut_each(text, |_| count += 1));
        assert!(count > 3 && counted.count_total == 0, "{counted:?}");
    }
}
