//! Words to tags.

pub(crate) mod multiword;
pub(crate) mod multiwords;
pub(crate) mod tagging;
