//! Matrices of 8-bit numbers with a scale for each row, and multiplication by them.
//!
//! Each token is rounded by itself, so its result does not depend on what else is in the batch.

use rayon::prelude::*;
use rten_simd::SimdOp;
use rten_vecmath::MinMax;

use super::{
    convert::{Converted, Tensors},
    products::multiply,
    sections::{Sections, put},
};

/// The largest size of a rounded weight. Without VNNI, x86 adds two products of a byte and a weight
/// in 16 bits, and larger weights would overflow.
const LARGEST_WEIGHT: f32 = 64.0;
/// A thread works out this many of a layer's outputs at a time.
const PART: usize = 96;

/// Rounds each row to whole numbers up to `largest`. Returns them, and the scale of each row.
pub fn round_rows(numbers: &[f32], width: usize, largest: f32) -> (Vec<i8>, Vec<f32>) {
    let mut rounded = Vec::with_capacity(numbers.len());
    let mut scales = Vec::new();
    for row in numbers.chunks_exact(width) {
        let (least, most) = MinMax::new(row).dispatch();
        let scale = (most.max(-least) / largest).max(f32::MIN_POSITIVE);
        rounded.extend(row.iter().map(|number| (number / scale).round() as i8));
        scales.push(scale);
    }
    (rounded, scales)
}

/// A dense layer.
pub struct Linear<'a> {
    /// A row for each output.
    weights: &'a [i8],
    /// The sum of each row, which takes a token's zero point back out.
    totals: &'a [i32],
    scales: &'a [f32],
    biases: &'a [f32],
}

impl<'a> Linear<'a> {
    /// Writes the layers called `names`, which take the same input, as one.
    pub fn compile(
        tensors: &Tensors,
        names: &[String],
        [inputs, outputs]: [usize; 2],
        body: &mut Vec<u8>,
    ) -> Converted<()> {
        let mut weights = Vec::new();
        let mut biases = Vec::new();
        for name in names {
            weights.extend(tensors.get(&format!("{name}.weight"), &[outputs, inputs])?);
            biases.extend(tensors.get(&format!("{name}.bias"), &[outputs])?);
        }
        let (rows, scales) = round_rows(&weights, inputs, LARGEST_WEIGHT);
        let total = |row: &[i8]| row.iter().copied().map(i32::from).sum();
        put(body, &rows);
        put(body, &rows.chunks_exact(inputs).map(total).collect::<Vec<i32>>());
        put(body, &scales);
        put(body, &biases);
        Ok(())
    }

    /// Takes a layer from `sections`, unless they run out.
    pub fn read([inputs, outputs]: [usize; 2], sections: &mut Sections<'a>) -> Option<Self> {
        Some(Self {
            weights: sections.take(inputs.checked_mul(outputs)?)?,
            totals: sections.take(outputs)?,
            scales: sections.take(outputs)?,
            biases: sections.take(outputs)?,
        })
    }

    /// Fills `output` with a row for each row of `input`.
    pub fn apply(&self, input: &[f32], output: &mut Vec<f32>, buffers: &mut Buffers) -> Option<()> {
        let outputs = self.scales.len();
        let inputs = self.weights.len() / outputs;
        let rows = input.len() / inputs;
        buffers.round(input, inputs);
        buffers.sums.resize(buffers.sums.len().max(rows * outputs), 0);
        let sums = &mut buffers.sums[..rows * outputs];
        let bytes = &buffers.bytes;
        // Each part of the sums has a row for each token.
        let part_size = rows.max(1) * PART;
        let parts = sums.par_chunks_mut(part_size).zip(self.weights.par_chunks(PART * inputs));
        parts.try_for_each(|(sums, weights)| multiply(bytes, weights, inputs, sums))?;
        output.clear();
        output.reserve(rows * outputs);
        for token in 0..rows {
            let zero_point = f32::from(buffers.zero_points[token]);
            let token_scale = buffers.scales[token];
            for (part, first) in sums.chunks(part_size).zip((0..).step_by(PART)) {
                let width = part.len() / rows;
                let row = part[token * width..][..width].iter().zip(&self.totals[first..]);
                let terms = row.zip(&self.scales[first..]).zip(&self.biases[first..]);
                output.extend(terms.map(|(((&sum, &total), scale), bias)| {
                    (sum as f32 - zero_point * total as f32) * scale * token_scale + bias
                }));
            }
        }
        Some(())
    }
}

/// Memory that is reused from one multiplication to the next.
#[derive(Default)]
pub struct Buffers {
    bytes: Vec<u8>,
    scales: Vec<f32>,
    zero_points: Vec<u8>,
    sums: Vec<i32>,
}

impl Buffers {
    /// Spreads each row of `input` over the whole range of a byte.
    fn round(&mut self, input: &[f32], width: usize) {
        self.bytes.clear();
        self.scales.clear();
        self.zero_points.clear();
        for row in input.chunks_exact(width) {
            let (least, most) = MinMax::new(row).dispatch();
            let (least, most) = (least.min(0.0), most.max(0.0));
            let scale = ((most - least) / 255.0).max(f32::MIN_POSITIVE);
            let zero_point = (-least / scale).round() as u8;
            let steps_per_unit = scale.recip();
            self.bytes.extend(row.iter().map(|number| {
                let step = nearest_whole(number * steps_per_unit);
                step.wrapping_add(i32::from(zero_point)).clamp(0, 255) as u8
            }));
            self.scales.push(scale);
            self.zero_points.push(zero_point);
        }
    }
}

/// Rounds a small number, with ties to even, in a way that every processor can do for many at once.
fn nearest_whole(number: f32) -> i32 {
    /// A sum of this size has no bits for a fraction, so its last bits are the whole number.
    const LARGE: f32 = (3 << 22) as f32;
    (number + LARGE).to_bits().wrapping_sub(LARGE.to_bits()).cast_signed()
}

#[test]
fn the_quick_rounding_is_the_usual_one() {
    for eighths in -4000..4000 {
        let number = eighths as f32 / 8.0;
        assert_eq!(nearest_whole(number), number.round_ties_even() as i32);
    }
}
