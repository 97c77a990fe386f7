//! Gets vectors from OpenAI's `/embeddings` route.

use serde::Deserialize;
use serde_json::json;

use super::{failure, masked, offer};
use crate::{
    base::{error::Result, limits},
    config::settings::Endpoint,
};

/// How many texts go in one request: the first, and the next whenever a service refuses that.
const BATCH_SIZES: [usize; 3] = [32, 10, 1];

#[derive(Deserialize)]
struct EmbeddingsReply {
    data: Vec<EmbeddedText>,
}

#[derive(Deserialize)]
struct EmbeddedText {
    index: Option<usize>,
    embedding: Vec<f32>,
}

/// Returns a vector for each text, of the `dimensions` that were asked for.
pub fn embed(
    endpoint: &Endpoint,
    dimensions: Option<usize>,
    texts: &[&str],
) -> Result<Vec<Vec<f32>>> {
    let mut vectors = Vec::new();
    let mut size = BATCH_SIZES[0];
    while vectors.len() < texts.len() {
        let rest = &texts[vectors.len()..];
        let batch = &rest[..size.min(rest.len())];
        let mut request = json!({ "input": masked(batch) });
        if let Some(dimensions) = dimensions {
            request["dimensions"] = dimensions.into();
        }
        let mut items = match offer::<EmbeddingsReply>(endpoint, request)? {
            Ok(reply) => reply.data,
            Err(refusal) => {
                size = BATCH_SIZES.into_iter().find(|size| *size < batch.len()).ok_or(refusal)?;
                continue;
            }
        };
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
        for item in items {
            check_vector(endpoint, &item.embedding, dimensions)?;
            vectors.push(item.embedding);
        }
    }
    Ok(vectors)
}

/// Refuses a vector that has the wrong size, or no direction.
fn check_vector(endpoint: &Endpoint, vector: &[f32], dimensions: Option<usize>) -> Result<()> {
    let found = vector.len();
    if let Some(wanted) = dimensions
        && wanted != found
    {
        let what = format!("sent {found} dimensions, and `embedding_dimensions` is {wanted}");
        return Err(failure(endpoint, what));
    }
    let squared_length: f32 = vector.iter().map(|number| number * number).sum();
    if !squared_length.is_normal() || found > limits::DIMENSIONS {
        return Err(failure(endpoint, "sent an empty or malformed vector"));
    }
    Ok(())
}
