//! The built-in models. `hmmkit import jieba` made the two Chinese HMMs from jieba 0.42.1, and
//! `jieba-words.txt` and `jieba-idf.txt` are its `dict.txt` and `idf.txt`, sorted by word.

#[cfg(feature = "builtin")]
mod packed;

#[cfg(feature = "builtin")]
pub(crate) use self::packed::PackedModel;

#[cfg_attr(not(feature = "builtin"), expect(dead_code))]
pub(super) enum Builtin {
    /// The text of a file, which is parsed only when it is asked for.
    Text(&'static str),
    #[cfg(feature = "builtin")]
    Packed(&'static PackedModel),
}

pub(super) static BUILTIN: &[(&str, Builtin)] = &[
    #[cfg(feature = "builtin")]
    ("boxes", Builtin::Text(include_str!("boxes.ron"))),
    // A segmenter knows `JiebaWords` as jieba's dictionary with the HMM that it names.
    #[cfg(feature = "jieba")]
    ("jieba", Builtin::Text("JiebaWords(hmm: Seg)")),
    #[cfg(feature = "builtin")]
    ("jieba-pos", Builtin::Packed(&JIEBA_POS)),
    #[cfg(feature = "builtin")]
    ("jieba-seg", Builtin::Packed(&JIEBA_SEG)),
    #[cfg(feature = "jieba")]
    ("jieba-tagged", Builtin::Text("JiebaWords(hmm: Pos)")),
    #[cfg(feature = "builtin")]
    ("weather", Builtin::Text(include_str!("weather.ron"))),
];

#[cfg(feature = "builtin")]
pub(crate) static JIEBA_SEG: PackedModel = include!(concat!(env!("OUT_DIR"), "/jieba-seg.rs"));
#[cfg(feature = "builtin")]
pub(crate) static JIEBA_POS: PackedModel = include!(concat!(env!("OUT_DIR"), "/jieba-pos.rs"));
