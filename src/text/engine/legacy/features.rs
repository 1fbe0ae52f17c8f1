//! What a segmenter of version 1 sees of the text around a unit.

use super::unit::Unit;
use super::vocabulary::KnownWords;
use crate::text::linear::{Features, numeral};

/// A saved segmenter depends on these names: they are part of the file format.
pub(super) fn describe(units: &[Unit], at: usize, known: KnownWords, features: &mut impl Features) {
    let unit = |step: isize| at.checked_add_signed(step).and_then(|at| units.get(at));
    let [far_left, left, here, right, far_right] =
        [-2, -1, 0, 1, 2].map(|step| unit(step).map_or("", |unit| &unit.key));
    let [left_kind, kind, right_kind] =
        [-1, 0, 1].map(|step| unit(step).map_or("", |unit| unit.kind));
    for (name, key) in [("-1:", left), ("0:", here), ("+1:", right)] {
        features.add(&[name, key]);
    }
    for (name, first, second) in [
        ("-2-1:", far_left, left),
        ("-10:", left, here),
        ("0+1:", here, right),
        ("+1+2:", right, far_right),
        ("-1+1:", left, right),
    ] {
        features.add(&[name, first, " ", second]);
    }
    features.add(&["kinds:", left_kind, " ", kind, " ", right_kind]);
    let KnownWords { starts, ends, inside, ends_before, starts_after } = known;
    features.add(&["known:", &numeral(starts), " ", &numeral(ends), " ", &numeral(inside)]);
    let is_in_word = if starts + ends + inside > 0 { " true" } else { " false" };
    features.add(&["beside:", &numeral(ends_before), " ", &numeral(starts_after), is_in_word]);
    for (name, other) in [("as-1", left), ("as+1", right)] {
        if other == here {
            features.add(&[name]);
        }
    }
}
