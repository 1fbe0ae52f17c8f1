//! A list of short strings that is stored in one buffer, which saves an allocation for each.

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::text) struct Strings {
    pub text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, at: usize) -> &str {
        &self.text[at.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[at]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|at| self.get(at))
    }

    pub fn push(&mut self, item: &str) {
        self.push_joined(&[item]);
    }

    /// Adds one string, which is the concatenation of `parts`.
    pub fn push_joined(&mut self, parts: &[&str]) {
        self.text.extend(parts.iter().copied());
        self.ends.push(self.text.len());
    }

    pub fn size_in_bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }

    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
    }
}
