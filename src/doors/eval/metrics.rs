//! The ranking metrics, in percent.

use serde::Serialize;

use super::DEPTH;

/// The ranking metrics of one query, or their means over several.
#[derive(Serialize)]
pub struct Scores {
    pub queries: usize,
    /// The share of a query's relevant notes that are in the first k.
    #[serde(rename = "recall@1")]
    pub recall_at_1: f64,
    #[serde(rename = "recall@5")]
    pub recall_at_5: f64,
    #[serde(rename = "recall@10")]
    pub recall_at_10: f64,
    /// Whether any relevant note is in the first k.
    #[serde(rename = "hit@1")]
    pub hit_at_1: f64,
    #[serde(rename = "hit@5")]
    pub hit_at_5: f64,
    #[serde(rename = "hit@10")]
    pub hit_at_10: f64,
    /// One over the place of the first relevant note, or 0 beyond the tenth.
    pub mrr: f64,
    #[serde(rename = "ndcg@10")]
    pub ndcg_at_10: f64,
}

impl Scores {
    /// Scores one query's results. `relevant` must not be empty.
    pub fn of(found: &[String], relevant: &[String]) -> Self {
        let places: Vec<usize> = (1..=DEPTH)
            .zip(found)
            .filter(|(_, id)| relevant.contains(id))
            .map(|(place, _)| place)
            .collect();
        let within = |k: usize| places.iter().filter(|place| **place <= k).count() as f64;
        let recall = |k| 100.0 * within(k) / relevant.len() as f64;
        let hit = |k| 100.0 * within(k).min(1.0);
        let gain = |place: usize| 1.0 / (place as f64 + 1.0).log2();
        let ideal: f64 = (1..=relevant.len().min(DEPTH)).map(gain).sum();
        Self {
            queries: 1,
            recall_at_1: recall(1),
            recall_at_5: recall(5),
            recall_at_10: recall(10),
            hit_at_1: hit(1),
            hit_at_5: hit(5),
            hit_at_10: hit(10),
            mrr: places.first().map_or(0.0, |place| 100.0 / *place as f64),
            ndcg_at_10: 100.0 * places.iter().copied().map(gain).fold(0.0, |sum, gain| sum + gain)
                / ideal,
        }
    }

    /// Averages several queries' scores, to two decimal places.
    pub fn mean(all: Vec<&Self>) -> Self {
        let mean = |score: fn(&Self) -> f64| {
            (all.iter().copied().map(score).sum::<f64>() / all.len() as f64 * 100.0).round() / 100.0
        };
        Self {
            queries: all.len(),
            recall_at_1: mean(|scores| scores.recall_at_1),
            recall_at_5: mean(|scores| scores.recall_at_5),
            recall_at_10: mean(|scores| scores.recall_at_10),
            hit_at_1: mean(|scores| scores.hit_at_1),
            hit_at_5: mean(|scores| scores.hit_at_5),
            hit_at_10: mean(|scores| scores.hit_at_10),
            mrr: mean(|scores| scores.mrr),
            ndcg_at_10: mean(|scores| scores.ndcg_at_10),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_match_a_worked_example() {
        let ids = |text: &str| text.chars().map(String::from).collect::<Vec<_>>();
        let scores = Scores::mean(vec![&Scores::of(&ids("xaxxxb"), &ids("abc"))]);
        assert_eq!(
            (scores.recall_at_1, scores.recall_at_5, scores.recall_at_10),
            (0.0, 33.33, 66.67)
        );
        assert_eq!((scores.hit_at_1, scores.hit_at_5, scores.mrr), (0.0, 100.0, 50.0));
        // (1/log2(3) + 1/log2(7)) / (1 + 1/log2(3) + 1/2)
        assert_eq!(scores.ndcg_at_10, 46.32);
    }
}
