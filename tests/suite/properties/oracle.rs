//! The rules of a model, applied by listing every path. It shares no code with the library.

use std::cmp::Ordering;

use hmmkit::{MIN_FLOAT, Score};

use super::case::{Case, IMPOSSIBLE, Step};

#[derive(Clone, Debug, Default)]
pub struct Walk {
    pub states: Vec<usize>,
    pub hits: u64,
    pub finite: f64,
}

impl Walk {
    fn plus(mut self, weight: Option<f64>) -> Option<Walk> {
        match weight.filter(|&weight| weight != IMPOSSIBLE)? {
            floor if floor <= MIN_FLOAT => self.hits += 1,
            weight => self.finite += weight,
        }
        Some(self)
    }

    /// Fewer hits, then the larger sum, then later states, the last position first.
    fn order(&self, other: &Walk) -> Ordering {
        let by_score =
            other.hits.cmp(&self.hits).then(self.finite.partial_cmp(&other.finite).unwrap());
        by_score.then_with(|| self.states.iter().rev().cmp(other.states.iter().rev()))
    }

    pub fn has_score(&self, score: Score) -> bool {
        (self.hits, self.finite) == (score.floor_hits(), score.finite_log_prob())
    }
}

pub struct Enumeration {
    /// Best first.
    pub walks: Vec<Walk>,
    pub ignored_allowed: Vec<usize>,
}

impl Enumeration {
    /// The total weight of the walks that have the fewest hits and pass `test`.
    fn mass(&self, test: impl Fn(&[usize]) -> bool) -> f64 {
        let counted =
            self.walks.iter().filter(|walk| walk.hits == self.walks[0].hits && test(&walk.states));
        counted.map(|walk| walk.finite.exp()).sum()
    }

    pub fn log_likelihood(&self) -> f64 {
        self.mass(|_| true).ln()
    }

    pub fn posterior(&self, test: impl Fn(&[usize]) -> bool) -> f64 {
        self.mass(test) / self.mass(|_| true)
    }
}

/// Every complete path, or the position at which the last one died.
pub fn enumerate(case: &Case) -> Result<Enumeration, usize> {
    let (mut walks, mut ignored_allowed) = (vec![Walk::default()], Vec::new());
    for (position, step) in case.steps.iter().enumerate() {
        if position > 0 {
            prune(case, &mut walks);
        }
        let mut reached = extend(case, &walks, step);
        if let Some(allowed) =
            case.allowed.get(step.symbol).cloned().flatten().filter(|_| step.scores.is_none())
        {
            let obeys = |walk: &Walk| allowed.contains(&walk.states[position]);
            if reached.iter().any(obeys) {
                reached.retain(obeys);
            } else {
                ignored_allowed.push(position);
            }
        }
        let emission = |state: usize| match &step.scores {
            Some(scores) => scores[state],
            None => {
                Some(case.emission[state].get(step.symbol).copied().flatten().unwrap_or(MIN_FLOAT))
            }
        };
        walks = reached
            .into_iter()
            .filter_map(|walk| walk.clone().plus(emission(walk.states[position])))
            .collect();
        if walks.is_empty() {
            return Err(position);
        }
    }
    if let (Some(end), Some(last)) = (&case.end, case.steps.len().checked_sub(1)) {
        walks = walks
            .into_iter()
            .filter_map(|walk| walk.clone().plus(end[walk.states[last]]))
            .collect();
        if walks.is_empty() {
            return Err(last);
        }
    }
    walks.sort_by(|a, b| b.order(a));
    Ok(Enumeration { walks, ignored_allowed })
}

fn extend(case: &Case, walks: &[Walk], step: &Step) -> Vec<Walk> {
    let states = (0..case.states)
        .filter(|state| step.constraint.as_ref().is_none_or(|set| set.contains(state)));
    let longer = |(walk, state): (&Walk, usize)| {
        let weight =
            walk.states.last().map_or(case.start[state], |&from| case.transition[from][state]);
        Walk { states: [&walk.states[..], &[state]].concat(), ..*walk }.plus(weight)
    };
    walks
        .iter()
        .flat_map(|walk| states.clone().map(move |state| (walk, state)))
        .filter_map(longer)
        .collect()
}

fn prune(case: &Case, walks: &mut Vec<Walk>) {
    let has_successor = |&state: &usize| {
        case.transition[state].iter().flatten().any(|&weight| weight != IMPOSSIBLE)
    };
    let best_into = |state| {
        walks
            .iter()
            .filter(|walk| walk.states.last() == Some(&state))
            .max_by(|a, b| a.order(b))
            .cloned()
    };
    let mut best: Vec<Walk> =
        (0..case.states).filter(has_successor).filter_map(best_into).collect();
    best.sort_by(|a, b| b.order(a));
    best.truncate(case.top_k.unwrap_or(usize::MAX));
    if let (Some(margin), Some(top)) = (case.beam, best.first().cloned()) {
        best.retain(|walk| walk.hits == top.hits && walk.finite >= top.finite - margin);
    }
    walks.retain(|walk| best.iter().any(|kept| kept.states.last() == walk.states.last()));
}

/// Checks a call's outcome against the enumeration's, and gives both if there is a path.
#[track_caller]
pub fn with_paths<T>(case: &Case, outcome: hmmkit::Result<T>) -> Option<(T, Enumeration)> {
    use hmmkit::ErrorKind::{NoPath, PrunedAway};
    let position = match enumerate(case) {
        Ok(expected) => {
            return Some((outcome.unwrap_or_else(|error| panic!("{error}: {case:?}")), expected));
        }
        Err(position) => position,
    };
    let expected = enumerate(&case.clone().unpruned())
        .map_or_else(|at| (NoPath, Some(at)), |_| (PrunedAway, Some(position)));
    assert_eq!(
        outcome.err().map(|error| (error.kind(), error.position())),
        Some(expected),
        "{case:?}"
    );
    None
}
