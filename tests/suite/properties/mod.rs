//! Seeded properties on random sparse models, checked against enumerating every path.

mod case;
mod decoding;
mod inference;
mod oracle;
mod spans;
