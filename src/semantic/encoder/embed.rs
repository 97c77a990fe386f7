//! Turns texts into vectors with the installed model.

use std::{num::NonZero, path::Path, thread};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use super::file::ModelFile;
use crate::base::error::{Error, ErrorKind, Result};

/// Texts go through the network together until they have this many tokens.
const BATCH_TOKENS: usize = 384;
/// One short text is not worth sharing among more threads.
const THREADS_FOR_A_TEXT: usize = 4;

/// The installed model, ready for use from any number of threads.
pub struct Encoder {
    file: ModelFile,
    /// One thread. Rayon's shared pool would start a thread for each core, and panic if it could
    /// not.
    pool: ThreadPool,
}

impl Encoder {
    /// Opens the model under `state_dir`, if one is installed.
    pub fn open(state_dir: &Path) -> Result<Option<Self>> {
        let Some(file) = ModelFile::open(&super::path(state_dir))? else { return Ok(None) };
        let pool = ThreadPoolBuilder::new().num_threads(1).build();
        let pool = pool.map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot start a thread for the model: {cause}"))
                .with_hint("check the limit on processes")
        })?;
        Ok(Some(Self { file, pool }))
    }

    /// Hexadecimal digits that tell this model from others. Only vectors of one id are comparable.
    pub fn id(&self) -> &str {
        &self.file.header.id
    }

    /// Whether this is the model [`NAME`](super::NAME).
    pub(crate) fn is_default(&self) -> bool {
        self.file.header.name == super::NAME
    }

    /// How many numbers a vector has.
    pub fn dimensions(&self) -> usize {
        self.file.header.shape.hidden_size
    }

    /// The tokens that [`Self::embed`] reads, with the two that mark the start and the end.
    pub fn tokens(&self, text: &str, max_tokens: usize) -> Vec<u32> {
        let limit = max_tokens.min(self.file.header.shape.max_position_embeddings);
        self.file.parts().map(|(tokenizer, _)| tokenizer.tokens(text, limit)).unwrap_or_default()
    }

    /// The vector of the first `max_tokens` tokens of `text`. Its length is 1, unless the model
    /// gives no direction, as a damaged one may: then it is all zeros, and so similar to nothing.
    pub fn embed(&self, text: &str, max_tokens: usize) -> Vec<f32> {
        let batch = [self.tokens(text, max_tokens)];
        self.pool.install(|| self.run(&batch)).pop().unwrap_or_default()
    }

    /// What [`Self::embed`] gives for each text, worked out on all cores.
    pub fn embed_all(&self, texts: &[&str], max_tokens: usize) -> Vec<Vec<f32>> {
        let threads = cores().min(texts.len().max(THREADS_FOR_A_TEXT));
        let larger = if threads > self.pool.current_num_threads() {
            ThreadPoolBuilder::new().num_threads(threads).build().ok()
        } else {
            None
        };
        larger.as_ref().unwrap_or(&self.pool).install(|| {
            let texts: Vec<_> =
                texts.par_iter().map(|text| self.tokens(text, max_tokens)).collect();
            batches(&texts).into_par_iter().flat_map_iter(|batch| self.run(batch)).collect()
        })
    }

    /// Runs the network on a batch of tokenized texts, and returns a vector for each.
    fn run(&self, batch: &[Vec<u32>]) -> Vec<Vec<f32>> {
        match self.file.parts().and_then(|(_, bert)| bert.sums(batch, self.file.header.pooling)) {
            Some(sums) => sums.into_iter().map(unit).collect(),
            None => vec![vec![0.0; self.dimensions()]; batch.len()],
        }
    }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Splits the texts into batches, each of which ends once it has [`BATCH_TOKENS`] tokens.
fn batches(texts: &[Vec<u32>]) -> Vec<&[Vec<u32>]> {
    let mut batches = Vec::new();
    let mut start = 0;
    let mut tokens = 0;
    for (position, text) in texts.iter().enumerate() {
        tokens += text.len();
        if tokens >= BATCH_TOKENS || position + 1 == texts.len() {
            batches.push(&texts[start..=position]);
            start = position + 1;
            tokens = 0;
        }
    }
    batches
}

/// Scales a vector to length 1, or makes it all zeros if it has no direction.
fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|number| number * number).sum::<f32>().sqrt();
    for number in &mut vector {
        *number = if length.is_normal() { *number / length } else { 0.0 };
    }
    vector
}
