//! Packing a built-in model for `registry/builtin/packed.rs`, which describes the tables.
//!
//! A build script is compiled without optimisation, and a RON parser would then take seconds. So this
//! reads only the layout that `Save` writes, one row a line. A test compares the two readings.

use std::collections::HashMap;

use crate::{read, write};

/// Numbers things in the order in which they first come.
#[derive(Default)]
struct Numbering<'a> {
    numbers: HashMap<&'a str, u16>,
    in_order: Vec<&'a str>,
}

impl<'a> Numbering<'a> {
    fn of(&mut self, text: &'a str) -> u16 {
        *self.numbers.entry(text).or_insert_with(|| {
            self.in_order.push(text);
            u16::try_from(self.in_order.len() - 1).expect("at most 65,536 of a kind")
        })
    }
}

pub fn pack(name: &str) {
    let text = read(&format!("{name}.ron"));
    let field = |name: &str| {
        let line = text.lines().find_map(|line| line.strip_prefix(&format!("    {name}: ")));
        line.expect(name).trim_end_matches(',')
    };
    let mut states = Numbering::default();
    let mut symbols = Numbering::default();
    let mut weights = Numbering::default();
    items(field("states")).for_each(|state| _ = states.of(state));
    let mut label =
        |text| if str::starts_with(text, '"') { states.of(text) } else { symbols.of(text) };

    let mut tables = String::new();
    for table in ["start", "transition", "emission", "allowed", "end"] {
        let heading = format!("    {table}: {{");
        let lines = text.lines().skip_while(|line| *line != heading).skip(1);
        let mut numbers: Vec<u16> = Vec::new();
        let mut last = 0;
        for line in lines.take_while(|line| line.starts_with("        ")) {
            let (key, row) = line.trim().trim_end_matches(',').split_once(": ").expect(line);
            if !row.starts_with(['{', '[']) {
                numbers.extend([step_to(label(key), &mut last), weights.of(row)]);
                continue;
            }
            numbers.push(label(key));
            last = 0;
            let len_at = numbers.len();
            numbers.push(0);
            for item in items(row) {
                match item.split_once(": ") {
                    Some((key, weight)) => {
                        numbers.extend([step_to(label(key), &mut last), weights.of(weight)])
                    }
                    None => numbers.push(label(item)),
                }
            }
            numbers[len_at] = u16::try_from(numbers.len() - len_at - 1).expect("a short row");
        }
        tables += &include(name, table, numbers.into_iter().flat_map(u16::to_le_bytes));
    }
    let weights = weights.in_order.iter().map(|weight| weight.parse::<f64>().expect(weight));
    tables += &include(name, "weights", weights.flat_map(f64::to_le_bytes));
    let characters =
        String::from_iter(symbols.in_order.iter().map(|symbol| symbol.trim_matches('\'')));
    let [description, licence, states] = ["description", "licence", "states"].map(field);
    write(
        &format!("{name}.rs"),
        format!(
            "PackedModel {{ description: {description}, licence: {licence}, states: &{states}, \
             characters: {characters:?}, {tables} }}"
        ),
    );
}

fn step_to(key: u16, last: &mut u16) -> u16 {
    key.wrapping_sub(std::mem::replace(last, key))
}

/// The items between the brackets of a list or a map.
fn items(row: &str) -> impl Iterator<Item = &str> {
    row[1..row.len() - 1].split(',').map(str::trim_start).filter(|item| !item.is_empty())
}

/// Writes a table, and gives the field that includes it.
fn include(model: &str, table: &str, bytes: impl Iterator<Item = u8>) -> String {
    write(&format!("{model}.{table}"), Vec::from_iter(bytes));
    format!("{table}: include_bytes!(concat!(env!(\"OUT_DIR\"), \"/{model}.{table}\")), ")
}
