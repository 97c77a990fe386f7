//! Turns a model's published files into the compact form.

use std::{fmt::Display, path::Path};

use safetensors::{Dtype, SafeTensors};
use serde_json::Value;

use super::{
    CONFIG, NAME, TOKENIZER, WEIGHTS,
    bert::{Bert, Pooling, Shape},
    download::PinnedFile,
    file::{self, ModelHeader},
    tokenizer::Tokenizer,
};
use crate::base::{
    error::{Error, Result},
    fs::read_if_present,
    text::{self, sha256},
};

/// A result whose error says why a source file cannot be used.
pub type Converted<T> = Result<T, String>;

/// The file in which `sentence-transformers` says how a model pools.
const POOLING: &str = "1_Pooling/config.json";
/// The hint for every error about a source file.
const NEEDED: &str = "the folder must hold config.json, tokenizer.json and model.safetensors of a \
                      BERT or XLM-RoBERTa model with a Unigram tokenizer";

/// Returns the bytes of the model file for the sources in `folder`. `pins` identify the model
/// [`NAME`].
pub fn convert(folder: &Path, pins: &[PinnedFile]) -> Result<Vec<u8>> {
    let refuse = |name: &str, cause: &dyn Display| {
        Error::invalid(format!("cannot use {}: {cause}", folder.join(name).display()))
            .with_hint(NEEDED)
    };
    let open = |name: &str| {
        let path = folder.join(name);
        file::map(&path).map_err(|cause| Error::io("read", &path, &cause).with_hint(NEEDED))
    };
    let (config, tokenizer, weights) = (open(CONFIG)?, open(TOKENIZER)?, open(WEIGHTS)?);

    let (shape, first_position) = read_shape(&config).map_err(|cause| refuse(CONFIG, &cause))?;
    let mut body = Vec::new();
    let rules = Tokenizer::compile(&tokenizer, shape.vocab_size, &mut body)
        .map_err(|cause| refuse(TOKENIZER, &cause))?;
    let tensors = SafeTensors::deserialize(&weights).map_err(|cause| refuse(WEIGHTS, &cause))?;
    Bert::compile(shape, first_position, &Tensors(tensors), &mut body)
        .map_err(|cause| refuse(WEIGHTS, &cause))?;

    let hashes = [&config, &tokenizer, &weights].map(|bytes| sha256(bytes));
    let is_pinned = hashes.iter().eq(pins.iter().map(|pin| pin.sha256));
    let pooling = if is_pinned {
        Pooling::FirstToken
    } else {
        read_pooling(&folder.join(POOLING)).map_err(|cause| refuse(POOLING, &cause))?
    };
    let mut sources = format!("{} {}", file::FORMAT, hashes.join(" "));
    if pooling == Pooling::FirstToken {
        sources += " first token";
    }
    let header = ModelHeader {
        name: if is_pinned { NAME.to_owned() } else { folder_name(folder) },
        id: text::short_hash(sources.as_bytes(), 12),
        shape,
        pooling,
        rules,
        checksum: blake3::hash(&body).to_hex().to_string(),
    };
    file::assemble(&header, body)
}

fn folder_name(folder: &Path) -> String {
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    folder.file_name().map_or("model".into(), |name| text::one_line(&name.to_string_lossy()))
}

/// Reads how a model's tokens become one vector. A model that does not say takes their mean.
fn read_pooling(path: &Path) -> Converted<Pooling> {
    let Some(json) = read_if_present(path).map_err(|error| error.to_string())? else {
        return Ok(Pooling::Mean);
    };
    let config: Value = serde_json::from_slice(&json).map_err(|cause| cause.to_string())?;
    Ok(if config["pooling_mode_cls_token"] == true { Pooling::FirstToken } else { Pooling::Mean })
}

/// Reads `config.json`, and refuses a network that the encoder cannot run. It also returns the row
/// of the table of positions that the first token takes. The shape counts the rows from there.
fn read_shape(json: &[u8]) -> Converted<(Shape, usize)> {
    let config: Value = serde_json::from_slice(json).map_err(|cause| cause.to_string())?;
    let first_position = match config["model_type"].as_str() {
        None | Some("bert") => 0,
        // It counts on from the id of its padding token.
        Some("xlm-roberta") => {
            config["pad_token_id"].as_u64().unwrap_or(1).min(1 << 16) as usize + 1
        }
        Some(other) => {
            return Err(format!(
                "`model_type` is \"{other}\", and only \"bert\" and \"xlm-roberta\" are supported"
            ));
        }
    };
    let supported = [("hidden_act", "gelu"), ("position_embedding_type", "absolute")];
    for (key, expected) in supported {
        if let Some(found) = config.get(key)
            && found != expected
        {
            return Err(format!("`{key}` is {found}, and only \"{expected}\" is supported"));
        }
    }
    let mut shape: Shape = serde_json::from_value(config).map_err(|cause| cause.to_string())?;
    shape.max_position_embeddings = shape.max_position_embeddings.saturating_sub(first_position);
    if !shape.is_sound() {
        return Err("its sizes are not possible".to_owned());
    }
    Ok((shape, first_position))
}

/// The published weights.
pub struct Tensors<'a>(SafeTensors<'a>);

impl Tensors<'_> {
    /// Returns the numbers of the tensor called `name`, which must have this `shape`.
    pub fn get(&self, name: &str, shape: &[usize]) -> Converted<Vec<f32>> {
        let named = |prefix: &&str| self.0.tensor(&format!("{prefix}{name}")).ok();
        let tensor = ["", "bert.", "roberta."].iter().find_map(named);
        let tensor = tensor.ok_or_else(|| format!("it has no tensor `{name}`"))?;
        if tensor.shape() != shape {
            let found = tensor.shape();
            return Err(format!("`{name}` has the shape {found:?}, but {CONFIG} says {shape:?}"));
        }
        let bytes = tensor.data();
        let halves = bytes.as_chunks().0.iter().map(|&half| u32::from(u16::from_le_bytes(half)));
        let numbers: Vec<f32> = match tensor.dtype() {
            Dtype::F32 => {
                bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect()
            }
            Dtype::BF16 => halves.map(|half| f32::from_bits(half << 16)).collect(),
            Dtype::F16 => halves.map(widen).collect(),
            other => return Err(format!("`{name}` holds {other:?}, not floating-point numbers")),
        };
        if numbers.iter().all(|number| number.is_finite()) {
            return Ok(numbers);
        }
        Err(format!("`{name}` holds a number that is not finite"))
    }
}

/// Returns the value of a half-precision number. Its exponent is biased by 15, which is 112 less
/// than that of an `f32`.
fn widen(half: u32) -> f32 {
    if half & 0x7c00 == 0x7c00 {
        return f32::NAN;
    }
    f32::from_bits(((half & 0x8000) << 16) | ((half & 0x7fff) << 13)) * 2f32.powi(112)
}

#[test]
fn half_precision_numbers_keep_their_values() {
    assert_eq!(
        [0x3c00, 0xc100, 0x7bff, 1, 0].map(widen),
        [1.0, -2.5, 65504.0, 2f32.powi(-24), 0.0]
    );
    assert!(widen(0x7c00).is_nan());
}
