//! Turns text into vectors, with the local model or a provider.

use std::time::Duration;

use super::Vector;
use crate::{
    base::{error::Result, text::short_hash},
    config::settings::{Endpoint, Settings},
    semantic::{encoder::Encoder, providers},
};

/// How many tokens of a text the local model reads. A passage seldom has more.
const MOST_TOKENS: usize = 128;
/// The cosine of two unrelated texts on the scale that ranking and the gate expect, and as the
/// default model gives it.
pub const USUAL_COSINE: f64 = 0.15;
const USUAL_COSINE_OF_DEFAULT: f64 = 0.54;

/// A model that gives vectors.
pub enum Embedder {
    Local(Box<Encoder>),
    Remote { endpoint: Endpoint, dimensions: Option<usize> },
}

impl Embedder {
    /// Opens the local model, if one is installed.
    pub fn local(settings: &Settings) -> Result<Option<Self>> {
        let encoder = Encoder::open(settings.model_home.as_ref().unwrap_or(&settings.state_dir))?;
        Ok(encoder.map(|encoder| Self::Local(Box::new(encoder))))
    }

    /// Returns the provider, if one is set. It is given no longer than `timeout` for a request.
    pub fn remote(settings: &Settings, timeout: Duration) -> Option<Self> {
        let endpoint = settings.providers.embeddings()?;
        Some(Self::Remote {
            endpoint: endpoint.within(timeout),
            dimensions: settings.providers.embedding_dimensions,
        })
    }

    /// Returns a name that differs between any two models whose vectors cannot be compared.
    pub fn id(&self) -> String {
        match self {
            Self::Local(encoder) => encoder.id().to_owned(),
            Self::Remote { endpoint, dimensions } => {
                let name = serde_json::json!([endpoint.url, endpoint.model, dimensions]);
                format!("provider-{}", short_hash(name.to_string().as_bytes(), 16))
            }
        }
    }

    /// Moves one of this model's cosines onto the common scale, if its own is known.
    pub fn on_common_scale(&self, cosine: f64) -> f64 {
        match self {
            Self::Local(encoder) if encoder.is_default() => {
                rescaled(cosine, USUAL_COSINE_OF_DEFAULT)
            }
            _ => cosine,
        }
    }

    /// Returns a vector for each text.
    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vector>> {
        let vectors = match self {
            Self::Local(encoder) => encoder.embed_all(texts, MOST_TOKENS),
            Self::Remote { endpoint, dimensions } => {
                providers::embed(endpoint, *dimensions, texts)?
            }
        };
        Ok(vectors.iter().map(|numbers| Vector::new(numbers)).collect())
    }
}

/// Moves a cosine onto the common scale from one on which unrelated texts have `usual`.
pub fn rescaled(cosine: f64, usual: f64) -> f64 {
    USUAL_COSINE + (1.0 - USUAL_COSINE) * (cosine - usual) / (1.0 - usual).max(0.01)
}
