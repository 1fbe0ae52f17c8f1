//! MeCab's tokenizer, as `mecab -Owakati` runs it.
//!
//!     echo すもももももももものうち | cargo run --release --example mecab -- /usr/share/mecab/dic/ipadic
//!
//! The folder holds IPADIC's sources, in EUC-JP: `*.csv`, `matrix.def`, `char.def` and `unk.def`.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{BufRead, BufWriter, Write, stdin, stdout};
use std::ops::Range;
use std::path::Path;

use hmmkit::format::TextReader;
use hmmkit::lattice::Lattice;
use hmmkit::text::Dictionary;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A run of one category is a word only up to this many characters.
const LONGEST_GROUP: usize = 25;

/// One reading of a word: its context ids toward each side, and its cost.
#[derive(Clone, Copy)]
struct Entry {
    left: u16,
    right: u16,
    cost: i16,
}

/// A span's label. The span starts with the white space before its word, and the word at `start`.
struct Word {
    left: u16,
    right: u16,
    start: u32,
}

/// How a category of characters makes unknown words.
#[derive(Default)]
struct Category {
    /// Whether it does so even where the dictionary has a word.
    always: bool,
    /// Whether a whole run of it is one.
    groups: bool,
    /// Its first characters are words too, up to this many.
    longest: usize,
    entries: Vec<Entry>,
}

/// A character's own category, and a bit for each that it belongs to.
#[derive(Clone, Copy)]
struct Class {
    category: u8,
    bits: u32,
}

pub(crate) struct Mecab {
    /// Where each word's readings lie in `entries`.
    words: Dictionary<Range<u32>>,
    entries: Vec<Entry>,
    /// A row for each right id, with the cost of each left id that may follow.
    connections: Vec<i16>,
    left_ids: usize,
    categories: Vec<Category>,
    /// By code point.
    classes: Vec<Class>,
    lattice: Lattice<Word>,
    is_reached: Vec<bool>,
}

impl Mecab {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let mut readings = BTreeMap::<String, Vec<Entry>>::new();
        for file in folder.read_dir()? {
            let file = file?.path();
            if file.extension().is_some_and(|extension| extension == "csv") {
                for (word, entry) in entries(&read(&file)?)? {
                    readings.entry(word.into()).or_default().push(entry);
                }
            }
        }
        let mut all = Vec::new();
        let words = Dictionary::new(readings.into_iter().map(|(word, mut entries)| {
            // Of the readings that connect alike, only the cheapest can win.
            entries.sort_by_key(|entry| (entry.left, entry.right, entry.cost));
            entries.dedup_by_key(|entry| (entry.left, entry.right));
            all.extend(&entries);
            (word, (all.len() - entries.len()) as u32..all.len() as u32)
        }))?;

        let matrix = read(&folder.join("matrix.def"))?;
        let mut numbers = matrix.split_ascii_whitespace();
        let mut next = || numbers.next().map(str::parse::<i32>).transpose();
        let (Some(right_ids), Some(left_ids)) = (next()?, next()?) else {
            Err("matrix.def is empty")?
        };
        let mut connections = vec![0; usize::try_from(right_ids * left_ids)?];
        while let (Some(right), Some(left), Some(cost)) = (next()?, next()?, next()?) {
            let cell = connections.get_mut((right * left_ids + left) as usize);
            *cell.ok_or("matrix.def has an id that is out of range")? = cost.try_into()?;
        }

        let (categories, classes) = read_categories(folder)?;
        let unknown = categories.iter().flat_map(|category| &category.entries);
        if all
            .iter()
            .chain(unknown)
            .any(|e| i32::from(e.left) >= left_ids || i32::from(e.right) >= right_ids)
        {
            Err("a word has a context id that matrix.def lacks")?;
        }
        let (left_ids, lattice, is_reached) = (left_ids as usize, Lattice::new(), Vec::new());
        Ok(Self {
            words,
            entries: all,
            connections,
            left_ids,
            categories,
            classes,
            lattice,
            is_reached,
        })
    }

    /// Calls `each` with the words of `line`.
    pub(crate) fn tokenize(
        &mut self,
        line: &str,
        mut each: impl FnMut(&str),
    ) -> hmmkit::Result<()> {
        let Self {
            words,
            entries,
            connections,
            left_ids,
            categories,
            classes,
            lattice,
            is_reached,
        } = self;
        let class = |c: char| *classes.get(c as usize).unwrap_or(&classes[0]);
        let is_space = |c: char| class(c).bits & class(' ').bits != 0;
        let line = line.trim_end_matches(is_space);
        lattice.reset(line.len());
        is_reached.clear();
        is_reached.resize(line.len() + 1, false);
        is_reached[0] = true;

        for (from, _) in line.char_indices() {
            if !is_reached[from] {
                continue;
            }
            let rest = line[from..].trim_start_matches(is_space);
            let start = line.len() - rest.len();
            let mut add = |end: usize, entries: &[Entry]| {
                is_reached[end] = true;
                entries.iter().try_for_each(|&Entry { left, right, cost }| {
                    lattice.push(
                        from..end,
                        Word { left, right, start: start as u32 },
                        -f64::from(cost),
                    )
                })
            };

            let mut has_word = false;
            for (end, readings) in words.prefixes(line, start) {
                add(end, &entries[readings.start as usize..readings.end as usize])?;
                has_word = true;
            }
            let Some(first) = rest.chars().next() else { continue };
            let category = &categories[usize::from(class(first).category)];
            if has_word && !category.always {
                continue;
            }

            // Where each character ends, for as long as each shares a category with the one before.
            let run = rest.char_indices().scan(class(first), |before, (at, c)| {
                let is_alike = std::mem::replace(before, class(c)).bits & class(c).bits != 0;
                is_alike.then_some(start + at + c.len_utf8())
            });
            let group = category
                .groups
                .then(|| run.clone().enumerate().take(LONGEST_GROUP + 1).last())
                .flatten();
            let group = group.filter(|&(count, _)| count < LONGEST_GROUP).map(|(_, end)| end);
            for end in run.take(category.longest).filter(|&end| Some(end) != group).chain(group) {
                add(end, &category.entries)?;
                has_word = true;
            }
            if !has_word {
                add(start + first.len_utf8(), &category.entries)?;
            }
        }

        // The edges of the sentence have the id 0.
        let connect = |before: Option<&Word>, after: Option<&Word>| {
            let (right, left) =
                (before.map_or(0, |word| word.right), after.map_or(0, |word| word.left));
            -f64::from(connections[usize::from(right) * *left_ids + usize::from(left)])
        };
        for span in lattice.with_pairs(connect).best()?.spans() {
            each(&line[span.label().start as usize..span.range().end]);
        }
        Ok(())
    }
}

pub(crate) fn read(file: &Path) -> Result<String> {
    let text = TextReader::open(file)?.encoding("euc-jp".parse()?).read_to_string()?;
    // The web reads six signs of EUC-JP as Windows does. MeCab's dictionaries read them as JIS does.
    let as_jis = |c| match c {
        '～' => '〜',
        '∥' => '‖',
        '－' => '−',
        '￠' => '¢',
        '￡' => '£',
        '￢' => '¬',
        _ => c,
    };
    Ok(if text.is_ascii() { text } else { text.chars().map(as_jis).collect() })
}

/// The rows of a word list or of `unk.def`: a name, two ids, a cost, and features that play no part.
fn entries(text: &str) -> Result<Vec<(&str, Entry)>> {
    let entry = |line| {
        let mut fields = str::split(line, ',');
        let (name, left, right, cost) =
            (fields.next()?, fields.next()?, fields.next()?, fields.next()?);
        Some((
            name,
            Entry {
                left: left.parse().ok()?,
                right: right.parse().ok()?,
                cost: cost.parse().ok()?,
            },
        ))
    };
    let rows = text.lines().filter(|line| !line.is_empty());
    rows.map(|line| {
        Ok(entry(line).ok_or_else(|| format!("{line:?} is not a word, two ids and a cost"))?)
    })
    .collect()
}

fn read_categories(folder: &Path) -> Result<(Vec<Category>, Vec<Class>)> {
    let text = read(&folder.join("char.def"))?;
    let rows = text
        .lines()
        .map(|line| Vec::from_iter(line.split('#').take(1).flat_map(str::split_whitespace)));
    let (ranges, definitions): (Vec<_>, Vec<_>) =
        rows.filter(|row| !row.is_empty()).partition(|row| row[0].starts_with("0x"));
    let index = |name: &str| {
        let index = definitions.iter().take(32).position(|row| row[0] == name);
        index.ok_or_else(|| format!("char.def has no category {name}"))
    };
    let class_of = |names: &[&str]| -> Result<Class> {
        let bits =
            names.iter().try_fold(0, |bits, name| index(name).map(|index| bits | 1 << index))?;
        Ok(Class { category: index(names.first().unwrap_or(&""))? as u8, bits })
    };

    let mut categories = Vec::new();
    for row in &definitions {
        let [_, always, groups, longest] = row[..] else {
            Err(format!("char.def: {row:?} is not a category"))?
        };
        let (always, groups, longest) = (always == "1", groups == "1", longest.parse()?);
        categories.push(Category { always, groups, longest, ..Category::default() });
    }
    for (name, entry) in entries(&read(&folder.join("unk.def"))?)? {
        categories[index(name)?].entries.push(entry);
    }
    let mut classes = vec![class_of(&["DEFAULT"])?; 1 << 16];
    for row in ranges {
        let (low, high) = row[0].split_once("..").unwrap_or((row[0], row[0]));
        let [low, high] =
            [low, high].map(|code| u16::from_str_radix(code.trim_start_matches("0x"), 16));
        let class = class_of(&row[1..])?;
        (low?..=high?).for_each(|code| classes[usize::from(code)] = class);
    }
    Ok((categories, classes))
}

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).ok_or("usage: mecab DIR")?;
    let mut mecab = Mecab::load(Path::new(&folder))?;
    let (mut output, mut words) = (BufWriter::new(stdout().lock()), String::new());
    for line in stdin().lock().lines() {
        words.clear();
        mecab.tokenize(&line?, |word| words.extend([" ", word]))?;
        writeln!(output, "{}", words.get(1..).unwrap_or_default())?;
    }
    Ok(output.flush()?)
}
