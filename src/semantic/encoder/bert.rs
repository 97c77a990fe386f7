//! The BERT network: tokens in, one vector for each text out.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::{Deserialize, Serialize};

use super::{
    convert::{Converted, Tensors},
    linear::{Buffers, Linear, round_rows},
    sections::{Sections, put},
};

/// The sizes of a network, by their names in `config.json`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shape {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub max_position_embeddings: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    layer_norm_eps: f32,
}

/// How the vectors of a text's tokens become one.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Pooling {
    #[default]
    Mean,
    FirstToken,
}

impl Shape {
    /// Whether the sizes fit each other, and are small enough for sums in 32 bits.
    pub fn is_sound(&self) -> bool {
        let sizes = [
            self.hidden_size,
            self.intermediate_size,
            self.num_attention_heads,
            self.num_hidden_layers,
            self.type_vocab_size,
        ];
        sizes.iter().all(|size| (1..=16_384).contains(size))
            && (1..=1 << 24).contains(&self.vocab_size)
            && (2..=16_384).contains(&self.max_position_embeddings)
            && self.hidden_size.is_multiple_of(self.num_attention_heads)
            && (0.0..=f32::MAX).contains(&self.layer_norm_eps)
    }
}

/// The weights of a network, as views of the model file.
pub struct Bert<'a> {
    shape: Shape,
    words: &'a [i8],
    word_scales: &'a [f32],
    /// With the vector of the first token type added, as every token is of that type.
    positions: &'a [f32],
    norm: Norm<'a>,
    layers: Vec<Layer<'a>>,
}

/// One transformer layer: self-attention, and then a feed-forward network.
struct Layer<'a> {
    /// Queries, keys and values side by side.
    project: Linear<'a>,
    /// Combines the heads' outputs.
    merge: Linear<'a>,
    merge_norm: Norm<'a>,
    /// The first half of the feed-forward network; `narrow` is the second.
    widen: Linear<'a>,
    narrow: Linear<'a>,
    narrow_norm: Norm<'a>,
}

impl<'a> Bert<'a> {
    /// Writes the sections that [`Self::read`] reads. The positions before `first_position` are left
    /// out.
    pub fn compile(
        shape: Shape,
        first_position: usize,
        tensors: &Tensors,
        body: &mut Vec<u8>,
    ) -> Converted<()> {
        let width = shape.hidden_size;
        let wide = shape.intermediate_size;
        let table = |name: &str, rows| {
            tensors.get(&format!("embeddings.{name}_embeddings.weight"), &[rows, width])
        };
        let (words, word_scales) = round_rows(&table("word", shape.vocab_size)?, width, 127.0);
        let types = table("token_type", shape.type_vocab_size)?;
        let mut positions = table("position", first_position + shape.max_position_embeddings)?;
        positions.drain(..first_position * width);
        for position in positions.chunks_exact_mut(width) {
            add(position, &types);
        }
        put(body, &words);
        put(body, &word_scales);
        put(body, &positions);
        Norm::compile(tensors, "embeddings", width, body)?;
        for layer in 0..shape.num_hidden_layers {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let project = ["query", "key", "value"].map(|to| name(&format!("attention.self.{to}")));
            Linear::compile(tensors, &project, [width, width], body)?;
            Linear::compile(tensors, &[name("attention.output.dense")], [width, width], body)?;
            Norm::compile(tensors, &name("attention.output"), width, body)?;
            Linear::compile(tensors, &[name("intermediate.dense")], [width, wide], body)?;
            Linear::compile(tensors, &[name("output.dense")], [wide, width], body)?;
            Norm::compile(tensors, &name("output"), width, body)?;
        }
        Ok(())
    }

    /// Takes the network from `sections`, unless they run out.
    pub fn read(shape: Shape, sections: &mut Sections<'a>) -> Option<Self> {
        let width = shape.hidden_size;
        let wide = shape.intermediate_size;
        let words = sections.take(shape.vocab_size.checked_mul(width)?)?;
        let word_scales = sections.take(shape.vocab_size)?;
        let positions = sections.take(shape.max_position_embeddings * width)?;
        let norm = Norm::read(shape, sections)?;
        let layers = (0..shape.num_hidden_layers).map(|_| {
            Some(Layer {
                project: Linear::read([width, 3 * width], sections)?,
                merge: Linear::read([width, width], sections)?,
                merge_norm: Norm::read(shape, sections)?,
                widen: Linear::read([width, wide], sections)?,
                narrow: Linear::read([wide, width], sections)?,
                narrow_norm: Norm::read(shape, sections)?,
            })
        });
        Some(Self {
            shape,
            words,
            word_scales,
            positions,
            norm,
            layers: layers.collect::<Option<_>>()?,
        })
    }

    /// Returns for each text the sum of those final token vectors that `pooling` takes. The texts
    /// share the multiplications, unpadded.
    pub fn sums(&self, texts: &[Vec<u32>], pooling: Pooling) -> Option<Vec<Vec<f32>>> {
        let width = self.shape.hidden_size;
        let mut state = self.look_up(texts);
        let mut inner = Vec::new();
        let mut attended = Vec::new();
        let mut change = Vec::new();
        let buffers = &mut Buffers::default();
        self.norm.apply(&mut state);
        for layer in &self.layers {
            layer.project.apply(&state, &mut inner, buffers)?;
            attended.clear();
            for text in split(&inner, texts, 3 * width) {
                self.attend(text, &mut attended)?;
            }
            layer.merge.apply(&attended, &mut change, buffers)?;
            add(&mut state, &change);
            layer.merge_norm.apply(&mut state);
            layer.widen.apply(&state, &mut inner, buffers)?;
            Gelu {}.map_mut(&mut inner);
            layer.narrow.apply(&inner, &mut change, buffers)?;
            add(&mut state, &change);
            layer.narrow_norm.apply(&mut state);
        }
        let sums = split(&state, texts, width).map(|text| {
            let mut sum = vec![0.0; width];
            let taken = if pooling == Pooling::FirstToken { 1 } else { usize::MAX };
            for token in text.chunks_exact(width).take(taken) {
                add(&mut sum, token);
            }
            sum
        });
        Some(sums.collect())
    }

    /// Returns the embedding of each token of each text. No text may be longer than the table of
    /// positions.
    fn look_up(&self, texts: &[Vec<u32>]) -> Vec<f32> {
        let width = self.shape.hidden_size;
        let mut state = Vec::new();
        for text in texts {
            for (&token, position) in text.iter().zip(self.positions.chunks_exact(width)) {
                // Only a damaged vocabulary names a token that does not exist.
                let token = (token as usize).min(self.shape.vocab_size - 1);
                let scale = self.word_scales[token];
                let terms = self.words[token * width..][..width].iter().zip(position);
                state.extend(terms.map(|(&word, position)| f32::from(word) * scale + position));
            }
        }
        state
    }

    /// Runs self-attention over one text, and appends a row for each of its tokens to `output`.
    fn attend(&self, projected: &[f32], output: &mut Vec<f32>) -> Option<()> {
        let width = self.shape.hidden_size;
        let head = width / self.shape.num_attention_heads;
        // A token's row holds its query, its key and its value.
        let stride = 3 * width;
        let start = output.len();
        let tokens = projected.len() / stride;
        let view = |from: usize, size, strides| {
            Matrix::from_slice_with_strides(size, &projected[from..], strides).ok()
        };
        let multiply = GemmExecutor::<f32>::new();
        let mut scores = vec![0.0; tokens * tokens];
        let mut gathered = vec![0.0; tokens * head];
        output.resize(start + tokens * width, 0.0);
        for at in (0..width).step_by(head) {
            let queries = GemmInputA::Unpacked(view(at, [tokens, head], [stride, 1])?);
            let keys = GemmInputB::Unpacked(view(width + at, [head, tokens], [1, stride])?);
            let values = GemmInputB::Unpacked(view(2 * width + at, [tokens, head], [stride, 1])?);
            let scaled = GemmOptions { alpha: (head as f32).sqrt().recip(), ..Default::default() };
            multiply.gemm(&mut scores, queries, keys, scaled).ok()?;
            for row in scores.chunks_exact_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            let shares = Matrix::try_from_data([tokens, tokens], &scores[..]).ok()?;
            let shares = GemmInputA::Unpacked(shares);
            multiply.gemm(&mut gathered, shares, values, GemmOptions::default()).ok()?;
            let rows = output[start..].chunks_exact_mut(width);
            for (row, part) in rows.zip(gathered.chunks_exact(head)) {
                row[at..at + head].copy_from_slice(part);
            }
        }
        Some(())
    }
}

/// Layer normalisation.
struct Norm<'a> {
    scales: &'a [f32],
    biases: &'a [f32],
    epsilon: f32,
}

impl<'a> Norm<'a> {
    fn compile(tensors: &Tensors, name: &str, width: usize, body: &mut Vec<u8>) -> Converted<()> {
        for part in ["weight", "bias"] {
            put(body, &tensors.get(&format!("{name}.LayerNorm.{part}"), &[width])?);
        }
        Ok(())
    }

    fn read(shape: Shape, sections: &mut Sections<'a>) -> Option<Self> {
        Some(Self {
            scales: sections.take(shape.hidden_size)?,
            biases: sections.take(shape.hidden_size)?,
            epsilon: shape.layer_norm_eps,
        })
    }

    /// Normalises each row in place.
    fn apply(&self, rows: &mut [f32]) {
        let width = self.scales.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(self.scales),
                bias: 0.0,
                element_bias: Some(self.biases),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// Adds each term to the sum at its position.
fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

/// Splits `rows` into those of each text.
fn split<'a>(
    mut rows: &'a [f32],
    texts: &[Vec<u32>],
    width: usize,
) -> impl Iterator<Item = &'a [f32]> {
    texts.iter().map_while(move |text| rows.split_off(..text.len() * width))
}
