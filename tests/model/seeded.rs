//! Checks the encoder's arithmetic on a small model in which no weight is zero.
//!
//! `seeded.py` writes `seeded.json`, with vectors from Hugging Face's `transformers`. It also makes
//! sure that mistakes such as a transposed projection move them far beyond the tolerance.

use std::path::Path;

use multi_agent_memory::model::{self, Origin};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{open, tiny};

/// The content of `seeded.json`.
#[derive(Deserialize)]
struct Reference {
    seed: u64,
    /// How far a vector may lie from the expected one, given that the encoder rounds to 8 bits.
    tolerance: f32,
    config: Value,
    vocabulary: Vec<String>,
    tensors: Vec<TensorRecipe>,
    cases: Vec<Case>,
}

/// A tensor whose numbers are drawn evenly from within `spread` of `mean`.
#[derive(Deserialize)]
struct TensorRecipe {
    name: String,
    shape: Vec<usize>,
    mean: f32,
    spread: f32,
}

#[derive(Deserialize)]
struct Case {
    text: String,
    tokens: Vec<u32>,
    vector: Vec<f32>,
}

/// Returns the next number between -1 and 1 of the generator that `seeded.py` has too.
fn next_random(state: &mut u64) -> f32 {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    ((*state >> 48) as f32 + 0.5) / 32768.0 - 1.0
}

/// Writes the model that the reference vectors came from.
/// `unused_positions` rows are put before its table of positions.
fn write_model(folder: &Path, reference: &Reference, unused_positions: usize) {
    let mut state = reference.seed;
    let mut weights = tiny::Weights::default();
    for tensor in &reference.tensors {
        let count: usize = tensor.shape.iter().product();
        let mut shape = tensor.shape.clone();
        let mut numbers = Vec::new();
        if tensor.name.contains("position_embeddings") {
            shape[0] += unused_positions;
            numbers.extend((0..unused_positions * shape[1]).map(|at| at as f32));
        }
        numbers.extend((0..count).map(|_| tensor.mean + tensor.spread * next_random(&mut state)));
        weights.add(&tensor.name, &shape, &numbers);
    }
    let vocabulary: Vec<Value> =
        reference.vocabulary.iter().map(|piece| json!([piece, -1.0])).collect();
    tiny::write_files(folder, &reference.config, &vocabulary, &weights);
}

fn distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

#[test]
fn a_model_with_seeded_weights_agrees_with_the_reference() {
    assert_agrees(&serde_json::from_str(include_str!("seeded.json")).unwrap(), 0);
}

#[test]
fn an_xlm_roberta_counts_its_positions_from_after_the_padding_token() {
    let mut reference: Reference = serde_json::from_str(include_str!("seeded.json")).unwrap();
    let positions = reference.config["max_position_embeddings"].as_u64().unwrap();
    reference.config["model_type"] = "xlm-roberta".into();
    reference.config["pad_token_id"] = 1.into();
    reference.config["max_position_embeddings"] = (positions + 2).into();
    assert_agrees(&reference, 2);
}

#[allow(clippy::unwrap_used)]
fn assert_agrees(reference: &Reference, unused_positions: usize) {
    let root = tempfile::tempdir().unwrap();
    let source = root.path().join("seeded");
    let state = root.path().join("state");
    write_model(&source, reference, unused_positions);
    model::install(&state, &Origin::Folder(source), &mut |_| {}).unwrap();
    let encoder = open(&state);

    let texts: Vec<&str> = reference.cases.iter().map(|case| case.text.as_str()).collect();
    let in_one_batch = encoder.embed_all(&texts, 128);
    assert_eq!(in_one_batch.len(), reference.cases.len());
    for (case, batched) in reference.cases.iter().zip(in_one_batch) {
        assert_eq!(encoder.tokens(&case.text, 128), case.tokens, "{:?}", case.text);
        // No text may attend to another in its batch.
        for vector in [encoder.embed(&case.text, 128), batched] {
            assert_eq!(vector.len(), case.vector.len());
            let error = distance(&vector, &case.vector);
            assert!(error < reference.tolerance, "the vector of {:?} is off by {error}", case.text);
        }
    }
}
