//! Running text: sentences, words with spaces, and the other columns of CoNLL-U.

use hmmkit::text::{ConlluWriter, Segmenter, Text, Trainer};
use hmmkit::{Load, Save};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

fn trained() -> Segmenter {
    let trained = Trainer::new().segmenter_with_tags(&corpus("analysed.conllu")).unwrap();
    Segmenter::from_ron(&trained.to_ron().unwrap()).unwrap()
}

fn sentences(segmenter: &Segmenter, document: &str) -> String {
    Vec::from_iter(segmenter.sentences(document).map(|sentence| sentence.text())).join("|")
}

#[test]
fn the_rule_keeps_closing_quotes_and_passes_over_abbreviations() {
    for expected in [
        "他说：“今天很好。”|我们去吧。|“好！”|（真的？）|是的",
        "他说\"好。走吧。\"|我们走了！！|好吗?|好",
        "「行く。」|彼は言った。",
        "“好。”，他说。",
        "Er sagte: „Geh.“ |Dann ging er. |»Ja.« |« Oui. » |“Yes.” |Gut",
        "Πού είσαι; |Εδώ. |გამარჯობა. |კარგად. |ខ្ញុំទៅ។ |គាត់មក។",
        "He said \"Go.\" |Dr. J. Lee left. |\"Why?\" she asked. |See www.a.com/b?c=1. |3.14 is pi",
    ] {
        let found = sentences(&Segmenter::jieba(), &expected.replace('|', ""));
        assert_eq!(found, expected.replace(" |", "|"));
    }
}

#[test]
fn a_blank_line_ends_a_paragraph_and_a_line_break_only_wraps() {
    let jieba = Segmenter::jieba();
    let document = "\n标题\r\n \r\n我来到北\r\n  京 in New\nYork。好\u{2029}完";
    let found = Vec::from_iter(jieba.sentences(document));
    assert!(found.iter().map(|sentence| sentence.starts_paragraph()).eq([true, true, false, true]));
    let tokens = jieba.cut(found[1]);
    assert_eq!(joined(&tokens), "我 来到 北京 in New York 。");
    assert_eq!((&document[tokens[2].range()], &*tokens[2].folded()), ("北\r\n  京", "北京"));
    assert!(Text::running(document, 2..4).is_err());
}

#[test]
fn sentences_cover_any_document_whatever_its_length() {
    let pieces = [
        "北京", "。", "”", "\"", " ", "\n", "\r\n", "The dog", ".", "\u{200b}", "e\u{301}",
        "\u{301}", "!",
    ];
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let visible = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\u{200b}', "");
    let mut documents = Vec::from_iter((0..200).map(|_| {
        (0..rng.random_range(0..25)).map(|_| *pieces.choose(rng).unwrap()).collect::<String>()
    }));
    documents.extend(["a".repeat(70_000), "北 ".repeat(3000)]);
    for segmenter in [Segmenter::jieba(), trained()] {
        for document in &documents {
            let tokens = Vec::from_iter(
                segmenter.sentences(document).flat_map(|sentence| segmenter.cut(sentence)),
            );
            assert!(tokens.iter().all(|token| &document[token.range()] == token.text()));
            assert_eq!(
                visible(&String::from_iter(tokens.iter().map(|token| token.text()))),
                visible(document)
            );
        }
    }
    let long = "我来到北京清华大学。".repeat(3000);
    assert_eq!(Segmenter::jieba().sentences(&long).count(), 3000);
}

#[test]
fn a_treebank_teaches_its_own_sentences_and_its_words_with_spaces() {
    let segmenter = trained();
    assert_eq!(
        sentences(&segmenter, "The dogs bark; The cat plays. Dr. Lee walks."),
        "The dogs bark;|The cat plays.|Dr. Lee walks."
    );
    assert_eq!(segmenter.cut("The sea lions bark.")[1].to_string(), "sea lions/NOUN");
    assert_eq!(
        segmenter.cut(Text::new("The sea lions bark.").split_at(7).unwrap())[1].text(),
        "sea"
    );
    let untagged = Segmenter::train(&corpus("analysed.conllu")).unwrap();
    assert_eq!(untagged.cut("The sea lions bark.")[1].text(), "sea lions");
}

#[test]
fn unseen_words_get_lemmas_and_features() {
    let segmenter = trained();
    let tokens = segmenter.cut("The goats climbed.");
    let analyses = segmenter
        .morphology()
        .unwrap()
        .unwrap()
        .analyse(tokens.iter().flat_map(|token| token.words()))
        .unwrap();
    assert_eq!(joined(analyses.iter().filter_map(|each| each.lemma.as_ref())), "the goat climb .");
    assert_eq!(
        (analyses[1].xpos, analyses[1].feats, analyses[3].feats),
        (Some("NNS"), Some("Number=Plur"), None)
    );
    assert!(Segmenter::jieba().morphology().unwrap().is_none());

    let report = segmenter.evaluate(&corpus("analysed.conllu")).unwrap();
    for f1 in [report.sentence_f1, report.lemma_f1(), report.xpos_f1(), report.feats_f1()] {
        assert!(f1.unwrap() > 0.9, "{report:?}");
    }
}

#[test]
fn conllu_records_paragraphs_and_white_space() {
    let jieba = Segmenter::jieba();
    let document = "a\t b\nc。北\n京\n很好\n\nd";
    let mut output = Vec::new();
    for (id, sentence) in (1..).zip(jieba.sentences(document)) {
        let tokens = jieba.cut(sentence);
        ConlluWriter::new(&jieba)
            .unwrap()
            .write_running(&mut output, id, document, tokens.iter().map(|&token| (token, None)))
            .unwrap();
    }
    let output = String::from_utf8(output).unwrap();
    let ends = output
        .lines()
        .filter(|line| !line.is_empty() && !line.contains("sent_id"))
        .map(|line| line.rsplit('\t').next().unwrap());
    assert_eq!(
        joined(ends),
        "# newpar # text = a b c。 SpacesAfter=\\t\\s SpacesAfter=\\n SpaceAfter=No SpaceAfter=No \
         # text = 北京很好 SpaceAfter=No SpaceAfter=No SpacesAfter=\\n\\n # newpar # text = d _"
    );
}
