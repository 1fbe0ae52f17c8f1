//! Recognising the fields of a word list: frequencies, tags, pinyin readings and headings.

use crate::text::scan::is_digit;

/// What spreadsheets and tagged text put between fields.
pub const SEPARATORS: [char; 6] = [',', '，', ';', '；', '|', '/'];

/// The tags of jieba, of ICTCLAS and of HanLP, which descend from Peking University's.
const PKU_TAGS: &str = "a ad ag al an b bg bl c cc d df dg dl e eng f g gb gbc gc gg gi gm gp h i \
    j k l m mg mq n nb nba nbc nbp nf ng nh nhd nhm ni nic nis nit nl nm nmc nn nnd nnt nr nr1 nr2 \
    nrf nrfg nrj nrt ns nsf nt ntc ntcb ntcf ntch nth nto nts ntu nw nx nz o p pba pbei q qg qt qv \
    r rg rr ry rys ryt ryv rz rzs rzt rzv s t tg u ud ude1 ude2 ude3 udeng udh ug uguo uj ul ule \
    ulian uls usuo uv uyy uz uzhe uzhi v vd vf vg vi vl vn vq vshi vx vyou w x xc xu xx y yg z zg";

/// Universal Dependencies' tags, kinds of entity, and parts of speech by their Chinese names.
const NAMED_TAGS: &str = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM \
    VERB NNP NNS PER LOC ORG GPE 名词 动词 形容词 副词 代词 数词 量词 介词 连词 助词 叹词 专有名词 \
    人名 地名 机构名 名詞 動詞 形容詞 副詞 固有名詞";

/// The Penn treebanks' tags of content words, and OntoNotes' kinds of name. They are not read as tags
/// after a Latin word, as in `Windows NT`.
const PENN_TAGS: &str = "NN NR NT VV VA VB JJ AD RB PERSON NORP FAC PRODUCT EVENT WORK_OF_ART LAW \
    LANGUAGE LOCATION ORGANIZATION MISC";

/// Peking University's own spelling of its tags of morphemes.
const MORPHEME_TAGS: &str = "Ag Bg Dg Mg Ng Rg Tg Vg Yg";

const PINYIN_INITIALS: &str = "b p m f d t n l g k h j q x zh ch sh r z c s y w";
const PINYIN_FINALS: &str = "a ai an ang ao e ei en eng er i ia ian iang iao ie in ing iong iu o \
    ong ou u ua uai uan uang ue ui un uo v ve";
const LONGEST_SYLLABLE: usize = "zhuang".len();

const WORD_HEADINGS: &str = "word words term token 词 词语 词汇 词条 单词 詞 詞語";
const FREQUENCY_HEADINGS: &str = "freq frequency count weight 词频 频率 频次 权重 詞頻";
const TAG_HEADINGS: &str = "tag pos 词性 詞性";

/// What a column of a table holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Word,
    Frequency,
    Tag,
    /// One without a name, such as the index that pandas writes.
    Unnamed,
}

fn is_among(names: &str, field: &str) -> bool {
    names.split(' ').any(|name| name == field)
}

/// Whether `text` ends in a script without case, such as Han. Words in such scripts rarely hold a
/// space, so what follows a space is probably another field.
pub fn ends_caseless(text: &str) -> bool {
    text.ends_with(|c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase())
}

/// Whether a field is meant as a number, however it is spelt or mistyped.
pub fn is_numeral(field: &str) -> bool {
    field.contains(is_digit)
        && (field.chars().all(|c| is_digit(c) || "+-.,Ol".contains(c))
            || field.parse::<f64>().is_ok())
        && !field.starts_with(['O', 'l'])
}

/// Whether a field looks like a malformed frequency: `20次`, `NaN`, `not_a_number`, but not `5G`.
pub fn is_malformed_number(field: &str) -> bool {
    let has_unit = field.starts_with(char::is_numeric) && !field.contains(char::is_uppercase);
    has_unit || field.contains('_') || field.parse::<f64>().is_ok()
}

/// Whether `field`, after `word`, is a tag of a well-known set.
pub fn is_known_tag(word: &str, field: &str) -> bool {
    is_among(PKU_TAGS, field)
        || is_among(NAMED_TAGS, field)
        || (ends_caseless(word) && (is_among(PENN_TAGS, field) || is_among(MORPHEME_TAGS, field)))
}

fn first_separator(line: &str) -> Option<char> {
    ['\t'].into_iter().chain(SEPARATORS).chain([' ']).find(|&c| line.contains(c))
}

fn column_named(name: &str) -> Option<Column> {
    match name.to_lowercase().as_str() {
        "" => Some(Column::Unnamed),
        name if is_among(WORD_HEADINGS, name) => Some(Column::Word),
        name if is_among(FREQUENCY_HEADINGS, name) => Some(Column::Frequency),
        name => is_among(TAG_HEADINGS, name).then_some(Column::Tag),
    }
}

/// The separator and the columns of a table, if `line` names them.
pub fn heading(line: &str) -> Option<(char, Vec<Column>)> {
    let separator = first_separator(line)?;
    let columns: Vec<_> = cells(line, separator).map(column_named).collect::<Option<_>>()?;
    are_enough(&columns).then_some((separator, columns))
}

/// The first name of no known column, if the rest of `line` is a heading. Spaces do not count as
/// separators here, since `word count tool` is more likely a phrase.
pub fn unknown_column(line: &str) -> Option<&str> {
    let separator = first_separator(line).filter(|&c| c != ' ')?;
    let known = Vec::from_iter(cells(line, separator).filter_map(column_named));
    cells(line, separator).find(|name| column_named(name).is_none()).filter(|_| are_enough(&known))
}

fn are_enough(columns: &[Column]) -> bool {
    let count = |wanted| columns.iter().filter(|&&column| column == wanted).count();
    count(Column::Word) == 1 && count(Column::Frequency) + count(Column::Tag) > 0
}

/// The cells of a row, without their quotes. A separator between double quotes is part of its cell.
pub fn cells(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let has_pairs = line.matches('"').count().is_multiple_of(2);
    let mut is_quoted = false;
    let cells = line.split(move |c| {
        is_quoted ^= c == '"' && has_pairs;
        c == separator && !is_quoted
    });
    let cells = cells.map(str::trim).filter(move |cell| separator != ' ' || !cell.is_empty());
    cells.map(|cell| cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell))
}

/// Whether `fields` are pinyin, with a syllable for each character of `word`. A Latin letter may stand
/// for itself, as in `卡拉OK ka la ok`.
pub fn is_reading(word: &str, fields: &[&str]) -> bool {
    if !ends_caseless(word.trim_end_matches(|c: char| c.is_ascii_alphabetic())) {
        return false;
    }
    let is_break = |c: &char| matches!(c, '\'' | '1'..='5');
    let letters = fields.iter().flat_map(|field| field.chars()).filter(|c| !is_break(c));
    let letters = String::from_iter(letters.map(without_tone));
    // Syllables may be written without breaks, so track every offset at which one can end.
    let mut ends = vec![0];
    for character in word.split_inclusive(|_| true) {
        let spells = |part: &str| {
            is_syllable(part) || part.is_ascii() && part.eq_ignore_ascii_case(character)
        };
        let spans = ends.iter().flat_map(|&at| (1..=LONGEST_SYLLABLE).map(move |n| at..at + n));
        let syllables = spans.filter(|span| letters.get(span.clone()).is_some_and(spells));
        ends = syllables.map(|span| span.end).collect();
        ends.sort_unstable();
        ends.dedup();
    }
    ends.contains(&letters.len()) && !fields.iter().any(|field| is_numeral(field))
}

fn without_tone(c: char) -> char {
    let vowels =
        [('a', "āáǎà"), ('e', "ēéěè"), ('i', "īíǐì"), ('o', "ōóǒò"), ('u', "ūúǔù"), ('v', "üǖǘǚǜ")];
    vowels.iter().find(|(_, toned)| toned.contains(c)).map_or(c, |&(plain, _)| plain)
}

fn is_syllable(letters: &str) -> bool {
    let Some(vowel) = letters.find(['a', 'e', 'i', 'o', 'u', 'v']) else { return false };
    let (initial, rest) = letters.split_at(vowel);
    let has_onset = is_among(PINYIN_INITIALS, initial)
        || (initial.is_empty() && rest.starts_with(['a', 'e', 'o']));
    has_onset && is_among(PINYIN_FINALS, rest)
}
