//! OpenAI's `/embeddings`.

use serde::Deserialize;
use serde_json::json;

use super::{failure, masked, post};
use crate::{
    base::{error::Result, limits},
    config::settings::Endpoint,
};

/// The most texts in one request. Several services take no more.
const BATCH: usize = 32;

#[derive(Deserialize)]
struct Reply {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    index: Option<usize>,
    embedding: Vec<f32>,
}

/// A vector for each text, of the `dimensions` that were asked for.
pub fn embed(
    endpoint: &Endpoint,
    dimensions: Option<usize>,
    texts: &[&str],
) -> Result<Vec<Vec<f32>>> {
    let mut vectors = Vec::new();
    for batch in texts.chunks(BATCH) {
        let mut request = json!({ "input": masked(batch) });
        if let Some(dimensions) = dimensions {
            request["dimensions"] = dimensions.into();
        }
        let mut items = post::<Reply>(endpoint, request)?.data;
        items.sort_by_key(|item| item.index);
        let is_misnumbered = items
            .iter()
            .enumerate()
            .any(|(place, item)| item.index.is_some_and(|index| index != place));
        if items.len() != batch.len() || is_misnumbered {
            return Err(failure(
                endpoint,
                format!("did not send one vector for each of {} texts", batch.len()),
            ));
        }
        for Item { embedding, .. } in items {
            if let Some(wanted) = dimensions.filter(|wanted| *wanted != embedding.len()) {
                return Err(failure(
                    endpoint,
                    format!(
                        "sent {} dimensions, and `embedding_dimensions` is {wanted}",
                        embedding.len()
                    ),
                ));
            }
            let length: f32 = embedding.iter().map(|number| number * number).sum();
            if !length.is_normal() || embedding.len() > limits::DIMENSIONS {
                return Err(failure(endpoint, "sent an empty or malformed vector"));
            }
            vectors.push(embedding);
        }
    }
    Ok(vectors)
}
