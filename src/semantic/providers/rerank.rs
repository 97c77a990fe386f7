//! Ranks documents through the `/rerank` route that Cohere, Jina, Voyage, vLLM and llama.cpp share.

use serde::Deserialize;
use serde_json::json;

use super::{failure, masked, post};
use crate::{
    base::{error::Result, secrets},
    config::settings::Endpoint,
};

#[derive(Deserialize)]
struct RerankReply {
    #[serde(alias = "data")]
    results: Vec<RankedDocument>,
}

#[derive(Deserialize)]
struct RankedDocument {
    index: usize,
    #[serde(alias = "score")]
    relevance_score: f64,
}

/// Returns the positions of the documents, best first. A service may leave the worst out.
pub fn rerank(endpoint: &Endpoint, query: &str, documents: &[&str]) -> Result<Vec<usize>> {
    let request = json!({ "query": secrets::redact(query), "documents": masked(documents) });
    let mut items = post::<RerankReply>(endpoint, request)?.results;
    if items.is_empty() || items.iter().any(|item| item.index >= documents.len()) {
        return Err(failure(endpoint, "did not rank the documents that it was sent"));
    }
    items.sort_by(|a, b| {
        b.relevance_score.total_cmp(&a.relevance_score).then(a.index.cmp(&b.index))
    });
    Ok(items.into_iter().map(|item| item.index).collect())
}
