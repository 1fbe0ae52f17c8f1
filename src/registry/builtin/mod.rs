//! The built-in models. `hmmkit import jieba` made the two Chinese HMMs from jieba 0.42.1.

/// Each name and the text of its file, which is parsed only when it is asked for.
pub(super) const BUILTIN: &[(&str, &str)] = &[
    #[cfg(feature = "builtin")]
    ("boxes", include_str!("boxes.ron")),
    #[cfg(feature = "jieba")]
    ("jieba", r#"JiebaWords(hmm: "jieba-seg")"#),
    #[cfg(feature = "builtin")]
    ("jieba-pos", include_str!("jieba-pos.ron")),
    #[cfg(feature = "builtin")]
    ("jieba-seg", include_str!("jieba-seg.ron")),
    #[cfg(feature = "jieba")]
    ("jieba-tagged", r#"JiebaWords(hmm: "jieba-pos")"#),
    #[cfg(feature = "builtin")]
    ("weather", include_str!("weather.ron")),
];

/// The rows of jieba 0.42.1's `dict.txt`, sorted by word. Both `JiebaWords` above stand for them.
#[cfg(feature = "jieba")]
pub(crate) static JIEBA_WORDS: &str = include_str!("jieba-words.txt");
