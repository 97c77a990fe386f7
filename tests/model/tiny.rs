//! A tiny model in the published format, which knows only the synonyms that it is given.

use std::{fs, path::Path};

use serde_json::{Map, Value, json};

const POSITIONS: usize = 512;
const INNER: usize = 8;
const SPECIAL: [&str; 4] = ["<s>", "<pad>", "</s>", "<unk>"];

/// Writes a model in which each group of words has a direction at right angles to all others.
///
/// Case does not matter. A Chinese word counts anywhere, and another where it starts a word, so
/// `car` also counts in `cars`. Other words add nothing: a text of only those gets a vector of
/// zeros. An entry is one word, with no space in it.
pub fn write(folder: &Path, synonyms: &[&[&str]]) {
    let width = (2 * synonyms.len()).next_multiple_of(32).max(32);
    let mut vocabulary = SPECIAL.map(|piece| json!([piece, 0.0])).to_vec();
    let mut words = vec![0.0; SPECIAL.len() * width];
    for (group, members) in synonyms.iter().enumerate() {
        for word in *members {
            assert!(!word.contains(' '), "`{word}` is more than one word");
            let is_spaced = word.starts_with(|first| first < '\u{2e80}');
            let starts: &[&str] =
                if is_spaced { &["▁", "(", "`", "\"", "-", "/"] } else { &[""] };
            for start in starts {
                vocabulary.push(json!([format!("{start}{}", word.to_lowercase()), -1.0]));
                // The mean is zero, so layer normalisation keeps the direction.
                let mut vector = vec![0.0; width];
                vector[2 * group] = 1.0;
                vector[2 * group + 1] = -1.0;
                words.extend(vector);
            }
        }
    }
    let config = json!({
        "model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12,
        "vocab_size": vocabulary.len(), "type_vocab_size": 1, "max_position_embeddings": POSITIONS,
        "hidden_size": width, "intermediate_size": INNER,
        "num_attention_heads": 2, "num_hidden_layers": 1,
    });
    write_files(folder, &config, &vocabulary, &pass_through_weights(&words, width));
}

/// Writes the three files of a model. Its `vocabulary` is pairs of a piece and a score, and starts
/// with `<s>`, `<pad>`, `</s>` and `<unk>`.
pub fn write_files(folder: &Path, config: &Value, vocabulary: &[Value], weights: &Weights) {
    let tokenizer = json!({
        "normalizer": { "type": "Lowercase" },
        "pre_tokenizer": { "type": "Metaspace", "replacement": "▁" },
        "post_processor": { "type": "RobertaProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2] },
        "model": { "type": "Unigram", "unk_id": 3, "vocab": vocabulary },
    });
    fs::create_dir_all(folder).expect("a folder for the model");
    let save = |name, bytes: &[u8]| fs::write(folder.join(name), bytes).expect("a written file");
    save("config.json", config.to_string().as_bytes());
    save("tokenizer.json", tokenizer.to_string().as_bytes());
    save("model.safetensors", &weights.to_safetensors());
}

/// Returns a network whose one layer changes nothing, so that only the words make a vector.
fn pass_through_weights(words: &[f32], width: usize) -> Weights {
    let mut weights = Weights::default();
    weights.add("embeddings.word_embeddings.weight", &[words.len() / width, width], words);
    weights.add("embeddings.position_embeddings.weight", &[POSITIONS, width], &[0.0]);
    weights.add("embeddings.token_type_embeddings.weight", &[1, width], &[0.0]);
    for name in ["embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"] {
        weights.add(&format!("{name}.LayerNorm.weight"), &[width], &[1.0]);
        weights.add(&format!("{name}.LayerNorm.bias"), &[width], &[0.0]);
    }
    for (name, outputs, inputs) in [
        ("attention.self.query", width, width),
        ("attention.self.key", width, width),
        ("attention.self.value", width, width),
        ("attention.output.dense", width, width),
        ("intermediate.dense", INNER, width),
        ("output.dense", width, INNER),
    ] {
        weights.add(&format!("encoder.layer.0.{name}.weight"), &[outputs, inputs], &[0.0]);
        weights.add(&format!("encoder.layer.0.{name}.bias"), &[outputs], &[0.0]);
    }
    weights
}

/// The tensors of a model.
#[derive(Default)]
pub struct Weights {
    header: Map<String, Value>,
    data: Vec<u8>,
}

impl Weights {
    /// Adds a tensor, which is filled by repeating `pattern`.
    pub fn add(&mut self, name: &str, shape: &[usize], pattern: &[f32]) {
        let start = self.data.len();
        let numbers = pattern.iter().cycle().take(shape.iter().product());
        self.data.extend(numbers.flat_map(|number| number.to_le_bytes()));
        let offsets = [start, self.data.len()];
        let entry = json!({ "dtype": "F32", "shape": shape, "data_offsets": offsets });
        self.header.insert(name.to_owned(), entry);
    }

    fn to_safetensors(&self) -> Vec<u8> {
        let header = json!(self.header).to_string();
        [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &self.data].concat()
    }
}
