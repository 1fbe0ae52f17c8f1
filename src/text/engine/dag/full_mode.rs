//! Full mode: every dictionary word of a run, and each unit that is in none of them.

use std::ops::Range;

use smallvec::SmallVec;

use super::reader::Reader;
use super::route::for_each_span;
use crate::text::scan::{Kind, Segment};

/// Calls `each` with the words, by their start and then their length.
pub(super) fn all_words<'g>(reader: Reader<'_, 'g>, each: &mut dyn FnMut(Segment<'g>)) {
    let mut covered = 0;
    for unit in 0..reader.run.len() {
        for end in ends_of(reader, unit).into_iter().filter(|&end| end > unit + 1) {
            reader.word(unit..end).into_iter().for_each(&mut *each);
            covered = covered.max(end);
        }
        let is_one_character =
            reader.request.text[reader.run.bytes(unit..unit + 1)].chars().nth(1).is_none();
        // A Latin word is given by itself too, even inside a dictionary word.
        if unit >= covered || reader.run.units()[unit].is(Kind::Word) && !is_one_character {
            reader.word(unit..unit + 1).into_iter().for_each(&mut *each);
        }
    }
}

/// Full mode as in jieba's `cut_all`, which joins adjacent Latin letters and digits, and also joins the
/// characters between its blocks, apart from white space.
pub(super) fn all_words_like_jieba<'g>(reader: Reader<'_, 'g>, each: &mut dyn FnMut(Segment<'g>)) {
    let units = reader.run.units();
    let mut emit = |units: Range<usize>| {
        let bytes = reader.run.bytes(units);
        if !bytes.is_empty() {
            each(Segment::new(bytes.clone(), reader.tag_of(bytes)));
        }
    };
    let is_latin = |unit: usize| units[unit].first().is_ascii_alphanumeric();
    // Python's `\s` also takes the four separators of ASCII.
    let is_space = |c: char| c.is_whitespace() || ('\x1c'..='\x1f').contains(&c);
    let is_between = |unit: usize| units[unit].is(Kind::Barrier) && !is_space(units[unit].first());
    let mut held = 0..0;
    let mut covered = 0;
    for unit in 0..reader.run.len() {
        let is_held = |test: &dyn Fn(usize) -> bool| test(unit) && test(held.start);
        if !(is_held(&is_latin) || is_held(&is_between)) {
            emit(std::mem::take(&mut held));
        }
        match ends_of(reader, unit)[..] {
            [end] if unit >= covered => {
                if !is_latin(unit) && !is_between(unit) {
                    emit(unit..end);
                } else if held.end == unit && !held.is_empty() {
                    held.end = end;
                } else {
                    // jieba would join across a dictionary word here, into text that is not there.
                    emit(std::mem::replace(&mut held, unit..end));
                }
                covered = end;
            }
            ref ends => {
                for &end in ends.iter().filter(|&&end| end > unit + 1) {
                    emit(unit..end);
                    covered = end;
                }
            }
        }
    }
    emit(held);
}

fn ends_of(reader: Reader, unit: usize) -> SmallVec<[usize; 8]> {
    let mut ends = SmallVec::new();
    for_each_span(reader.lexicon, reader.request, reader.run, unit, |end, _| ends.push(end));
    ends
}
