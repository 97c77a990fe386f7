//! What a score is made of.

use std::fmt;

use serde::Serialize;

/// The parts of a score, which is their sum.
#[derive(Clone, Copy, Debug, Default, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Parts {
    /// The query's words in the note.
    pub keywords: f64,
    /// The same in all the notes of its conversation.
    pub conversation: f64,
    /// How near its vector is to the query's.
    pub meaning: f64,
    /// It is from a time that the query names.
    pub date: f64,
    /// It cites a path that the query names.
    pub citation: f64,
    /// It is the sort of note that answers a "why" or a "how".
    pub intent: f64,
    /// It links to one of the best matches, or one of them to it.
    pub links: f64,
    /// It is pinned, or more or less important than usual.
    pub importance: f64,
    /// It is older than the newest match.
    pub age: f64,
    /// A better match says nearly the same.
    pub repeat: f64,
    /// The reranker moved it.
    pub rerank: f64,
}

impl Parts {
    fn named(&mut self) -> [(&'static str, &mut f64); 11] {
        [
            ("keywords", &mut self.keywords),
            ("conversation", &mut self.conversation),
            ("meaning", &mut self.meaning),
            ("date", &mut self.date),
            ("citation", &mut self.citation),
            ("intent", &mut self.intent),
            ("links", &mut self.links),
            ("importance", &mut self.importance),
            ("age", &mut self.age),
            ("repeat", &mut self.repeat),
            ("rerank", &mut self.rerank),
        ]
    }

    pub(crate) fn sum(mut self) -> f64 {
        self.named().into_iter().map(|(_, part)| *part).sum()
    }

    pub(crate) fn rounded(mut self) -> Self {
        for (_, part) in self.named() {
            *part = rounded(*part);
        }
        self
    }
}

/// Rounds to four places, and never gives `-0`.
pub fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4 + 0.0
}

impl fmt::Display for Parts {
    /// Writes the sum and the parts that matter: `0.98 = keywords 1.00, age -0.02`
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = *self;
        let mut shown = Vec::new();
        for (name, part) in parts.named() {
            if part.abs() >= 0.005 || name == "keywords" {
                shown.push(format!("{name} {part:.2}"));
            }
        }
        write!(formatter, "{:.2} = {}", self.sum(), shown.join(", "))
    }
}
