//! Running text: sentences, words with spaces, and the other columns of CoNLL-U.

use hmmkit::text::{
    AnnotatedWord, Annotator, ConlluWriter, CorpusFormat, Input, Segmenter, TagColumn, Text,
    Trainer, UserWords,
};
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

/// Each case has `|` where a sentence ends.
fn assert_sentences(segmenter: &Segmenter, cases: &[&str]) {
    for case in cases {
        assert_eq!(sentences(segmenter, &case.replace('|', "")), case.replace(" |", "|"));
    }
}

/// Trains on sentences of `form/lemma/UPOS/XPOS/FEATS`, with `_` for a space in a form.
fn trained_on(sentences: &[&str]) -> Segmenter {
    let mut conllu = String::new();
    for sentence in sentences {
        for (id, word) in (1..).zip(sentence.split(' ')) {
            let mut columns = Vec::from_iter(word.split('/').map(String::from));
            columns[0] = columns[0].replace('_', " ");
            columns.resize(9, "_".into());
            conllu += &format!("{id}\t{}\n", columns.join("\t"));
        }
        conllu.push('\n');
    }
    let corpus = CorpusFormat::Conllu(TagColumn::Upos).read(reader(&conllu)).unwrap();
    Trainer::new().segmenter_with_tags(&corpus).unwrap()
}

fn with_list(segmenter: &Segmenter, list: &str) -> Segmenter {
    segmenter.with_words(&UserWords::read(reader(list)).unwrap()).unwrap()
}

fn lemma(segmenter: &Segmenter, word: &str, tag: &str) -> String {
    let morphology = segmenter.morphology().unwrap().unwrap();
    morphology.analyse([(word, Some(tag))]).unwrap().remove(0).lemma.unwrap()
}

#[test]
fn clear_cases_hold_with_and_without_training() {
    for segmenter in [Segmenter::jieba(), trained()] {
        assert_sentences(
            &segmenter,
            &[
                "电影《妈妈咪呀！》下周上映。|《你好！李焕英》也是。",
                "他（真的吗？）来了。|她（是吗？不会吧）走了。",
                "馬丁．路德．金是牧師。|１．打开电源。|ｗｗｗ．ｓｉｎａ．ｃｏｍ",
                "你好嗎﹖|我很好﹗|真的⁉|是的‼|好",
                "屏幕是27\"的。|我很喜欢。|那个是32\"的。",
                "他说\"好。|我很喜欢。|她也喜欢。",
                "I met Prof. Jones today.",
                "See Fig. 3 and pp. 4-5 for details.",
                "It costs approx. $5.",
                "Sr. Costa met St. John and Gen. Grant.",
                "ASK MR. LEE, z. B. Anna.",
                "It ends.[1][2] |The dog plays.¹ |**The cat plays.** |The dog walked.",
                "他来了。[1]|她走了。",
                "Falei com a Sra. Costa e J. K. Rowling.",
                "He said: « I am tired. » |Then he left.",
                "The dog said: “I am tired.” |The cat plays.",
            ],
        );
        assert_sentences(&with_list(&segmenter, "Dept."), &["The Dept. The dog walked."]);
        assert_sentences(&with_list(&segmenter, "Dog."), &["The cat saw the dog. |The cat plays."]);
    }
    assert_sentences(
        &Segmenter::jieba(),
        &[
            "これはペンです．|それは本です．",
            "「行く。」と彼は言った。",
            "電影「媽媽咪呀！」下週上映。",
            "No. |It is No. 5.",
        ],
    );
}

#[test]
fn an_indent_parts_words_and_an_ideographic_one_starts_a_paragraph() {
    let jieba = Segmenter::jieba();
    let found =
        Vec::from_iter(jieba.sentences("他住在北京\n\u{3000}\u{3000}大学里很安静。\n\u{200b}\n好"));
    assert!(found.iter().map(|sentence| sentence.starts_paragraph()).eq([true; 3]));
    for indent in ["  ", "\t"] {
        let document = format!("北京\n{indent}大学");
        assert_eq!(joined(jieba.cut(jieba.sentences(&document).next().unwrap())), "北京 大学");
    }
}

#[test]
fn the_limit_on_a_sentence_falls_between_tokens() {
    let jieba = Segmenter::jieba();
    for word in ["world", "me@example.org", "清华大学", &"a".repeat(70_000)] {
        let document =
            format!("Hello{}{word} again.", " ".repeat(65_525 + 4 * usize::from(word == "world")));
        let tokens = jieba.sentences(&document).flat_map(|sentence| jieba.cut(sentence));
        assert_eq!(joined(tokens), format!("Hello {word} again ."));
    }
}

#[test]
fn a_deleted_word_with_spaces_is_not_joined() {
    let segmenter = with_list(&trained(), "sea lions\t0");
    assert_eq!(
        joined(segmenter.cut("The sea  lions bark.").iter().map(|token| token.text())),
        "The sea lions bark ."
    );
    assert_eq!(segmenter.cut("The sea lions bark.").len(), 5);
}

#[test]
fn a_broken_word_or_an_address_teaches_no_lemma() {
    let segmenter = trained_on(&[
        "Ada/AdaLee@EXAMPLE/PROPN/GW/Typo=Yes Lee@EXAMPLE/_/X writes/write/VERB",
        "Bo/bo@example.org/PROPN writes/write/VERB",
        "an/and/CCONJ/CC/Typo=Yes d/_/X teh/the/DET/DT/Typo=Yes dogs/dog/NOUN",
    ]);
    for (word, tag) in [("Ada", "PROPN"), ("Bo", "PROPN"), ("an", "CCONJ")] {
        assert_eq!(lemma(&segmenter, word, tag), word);
    }
    assert_eq!(lemma(&segmenter, "teh", "DET"), "the");

    // Earlier releases saved such rows.
    let saved = segmenter.to_ron().unwrap().replace("\"dog\")", "\"dog@example.org\")");
    assert!(saved.contains("dog@example.org"));
    assert_eq!(lemma(&Segmenter::from_ron(&saved).unwrap(), "dogs", "NOUN"), "dogs");
}

#[test]
fn an_address_or_a_listed_word_is_its_own_lemma() {
    let segmenter = trained();
    for word in ["https://bit.ly/3AbCdEs", "sales@acme.services", "@goats", "figs."] {
        assert_eq!(lemma(&segmenter, word, "NOUN"), word);
    }
    assert_eq!(lemma(&segmenter, "kubernetes", "NOUN"), "kubernete");
    let listed = with_list(&segmenter, "kubernetes\ndogs");
    assert_eq!(lemma(&listed, "kubernetes", "NOUN"), "kubernetes");
    assert_eq!(lemma(&listed, "dogs", "NOUN"), "dog");
}

#[test]
fn the_corpus_shows_how_a_capital_i_is_lowered() {
    let turkish = trained_on(&["Işıklar/ışık/NOUN Kitaplar/kitap/NOUN", "İnsanlar/insan/NOUN"]);
    assert_eq!(lemma(&turkish, "Irmaklar", "NOUN"), "ırmak");
    assert_eq!(lemma(&turkish, "İlaçlar", "NOUN"), "ilaç");
    let english = trained_on(&["Ideas/idea/NOUN Books/book/NOUN"]);
    assert_eq!(lemma(&english, "Items", "NOUN"), "item");
}

#[test]
fn punctuation_hosts_no_clitic() {
    let rest = "\t_".repeat(6);
    let conllu = String::from_iter(["fala", "come", "vende", "diz", "faz", "sabe", "pode", "deve"].map(|verb| {
        format!("1-2\t{verb}-se\t_\t_{rest}\n1\t{verb}\t_\tVERB{rest}\n2\tse\t_\tPRON{rest}\n3\taqui\t_\tADV{rest}\n\n")
    }));
    let corpus = CorpusFormat::Conllu(TagColumn::Upos).read(reader(&conllu)).unwrap();
    let segmenter = Trainer::new().segmenter_with_tags(&corpus).unwrap();
    assert!(segmenter.cut("compra-se aqui")[0].is_multiword());
    assert!(!segmenter.cut(",-se aqui").iter().any(|token| token.is_multiword()));
}

#[test]
fn a_blank_line_ends_a_paragraph_and_a_line_break_only_wraps() {
    let jieba = Segmenter::jieba();
    let document = "\n标题\r\n \r\n我来到北 \r\n京 in New\nYork。好\u{2029}完";
    let found = Vec::from_iter(jieba.sentences(document));
    assert!(found.iter().map(|sentence| sentence.starts_paragraph()).eq([true, true, false, true]));
    let tokens = jieba.cut(found[1]);
    assert_eq!(joined(&tokens), "我 来到 北京 in New York 。");
    assert_eq!((&document[tokens[2].range()], &*tokens[2].folded()), ("北 \r\n京", "北京"));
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
            let mut annotator = Annotator::new(&segmenter);
            let found = annotator.annotate(Input::document(document)).map(Result::unwrap);
            let ranges =
                found.flat_map(|own| Vec::from_iter(own.tokens().map(|token| token.range())));
            assert!(ranges.eq(tokens.iter().map(|token| token.range())), "{document:?}");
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
}

#[test]
fn evaluation_counts_each_column_of_held_out_text() {
    // No noun or verb here is in the training corpus. No suffix leads from `oxen` to `ox`.
    let rows = [
        "1 The the DET DT Definite=Def _",
        "2 goats goat NOUN NNS Number=Plur _",
        "3 climbed climb VERB VBD Tense=Past SpaceAfter=No",
        "4 . . PUNCT . _ _",
        "1 The the DET DT Definite=Def _",
        "2 oxen ox NOUN NNS Number=Plur _",
        "3 kicked kick VERB VBD Tense=Past SpaceAfter=No",
        "4 . . PUNCT . _ _",
    ];
    let conllu = String::from_iter(rows.map(|row| {
        let (columns, misc) = row.rsplit_once(' ').unwrap();
        format!("{}\t_\t_\t_\t{misc}\n", columns.replace(' ', "\t"))
    }));
    let gold = CorpusFormat::Conllu(TagColumn::Upos).read(reader(&conllu)).unwrap();
    let report = trained().evaluate(&gold).unwrap();
    assert_eq!((report.sentence_f1, report.f1(), report.tag_f1()), (Some(1.0), 1.0, Some(1.0)));
    assert_eq!([report.correct_lemmas, report.correct_xpos, report.correct_feats], [Some(7); 3]);
}

/// Each sentence as its words' `lemma/tag`.
fn annotated<'s>(annotator: &mut Annotator<'s>, input: Input<'_, 's>) -> Vec<String> {
    let show = |word: AnnotatedWord| format!("{}/{}", word.lemma.unwrap(), word.tag.unwrap());
    annotator.annotate(input).map(|sentence| joined(sentence.unwrap().words().map(show))).collect()
}

#[test]
fn running_text_a_line_and_words_get_the_same_annotations() {
    let segmenter = trained();
    let annotator = &mut Annotator::new(&segmenter).with_lemmas().unwrap();
    let expected = ["the/DET goat/NOUN climb/VERB ./PUNCT"];
    let line = "The goats climbed.";
    for input in [
        Input::line(line),
        Input::words(["The", "goats", "climbed", "."]),
        Input::spaced_words(" The goats\tclimbed ."),
        Input::tokens(line, segmenter.cut(line)),
        Input::document_from("The cat plays. The goats\nclimbed.", 14),
    ] {
        assert_eq!(annotated(annotator, input), expected);
    }
}

#[test]
#[cfg(feature = "parallel")]
fn a_batch_of_documents_keeps_its_order() {
    let segmenter = trained();
    let annotator = Annotator::new(&segmenter);
    let line = "The goats climbed.";
    let document = "The goats climbed. The goats climbed.\n\nThe goats climbed.";
    let batch = annotator.annotate_batch([document, "", line].map(Input::document));
    let found = Vec::from_iter(batch.iter().flatten().flatten().map(|sentence| {
        (sentence.text(), sentence.tokens().nth(1).unwrap().start(), sentence.starts_paragraph())
    }));
    assert_eq!(found, [(line, 4, true), (line, 23, false), (line, 43, true), (line, 4, true)]);
}

#[test]
fn a_kept_span_is_its_own_lemma_unless_the_treebank_knows_it() {
    let segmenter = trained();
    let annotator = &mut Annotator::new(&segmenter).with_lemmas().unwrap();
    for (line, lemma) in [("The goats bark.", "goats"), ("The birds bark.", "bird")] {
        let input = Input::line(Text::new(line).keep(4..9).unwrap());
        assert_eq!(
            annotated(annotator, input),
            [format!("the/DET {lemma}/NOUN bark/VERB ./PUNCT")]
        );
    }
}

#[test]
fn an_annotator_refuses_what_its_model_cannot_give() {
    let (jieba, segmenter) = (Segmenter::jieba(), trained());
    assert!(Annotator::new(&segmenter).with_entities().is_err());
    for (mut annotator, input) in [
        (Annotator::new(&jieba), Input::words(["北京"])),
        (Annotator::new(&jieba), Input::document_from("北京", 1)),
        (Annotator::new(&jieba).with_confidence(), Input::tokens("北京", jieba.cut("北京"))),
        (Annotator::for_tagger(segmenter.tagger().unwrap()), Input::line("The dog")),
    ] {
        assert!(annotator.annotate(input).map(|sentence| sentence.is_err()).eq([true]));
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
