//! The built-in models. `hmmkit import jieba` made the two Chinese ones from jieba 0.42.1.

/// Each name and the text of its file, which is parsed only when it is asked for.
#[cfg(feature = "builtin")]
pub(super) const BUILTIN: &[(&str, &str)] = &[
    ("boxes", include_str!("boxes.ron")),
    ("jieba-pos", include_str!("jieba-pos.ron")),
    ("jieba-seg", include_str!("jieba-seg.ron")),
    ("weather", include_str!("weather.ron")),
];

#[cfg(not(feature = "builtin"))]
pub(super) const BUILTIN: &[(&str, &str)] = &[];
