//! Vectors as they are stored and compared: a byte for each number.

/// A vector of length 1. Its bytes are a scale, and then a signed byte for each number.
#[derive(Clone)]
pub struct Vector(pub(super) Vec<u8>);

const SCALE_BYTES: usize = 4;

impl Vector {
    /// Rounds `numbers` to bytes, and keeps only their direction.
    pub fn new(numbers: &[f32]) -> Self {
        let largest = numbers.iter().fold(f32::MIN_POSITIVE, |most, number| most.max(number.abs()));
        let steps: Vec<i8> =
            numbers.iter().map(|number| (number / largest * 127.0).round() as i8).collect();
        let length = steps.iter().map(|step| f32::from(*step).powi(2)).sum::<f32>().sqrt().max(1.0);
        let mut bytes = length.recip().to_le_bytes().to_vec();
        bytes.extend(steps.into_iter().map(i8::cast_unsigned));
        Self(bytes)
    }

    /// Returns the direction halfway between the two.
    pub(super) fn blend(&self, other: &Self) -> Self {
        let sums: Vec<f32> =
            self.numbers().zip(other.numbers()).map(|(ours, theirs)| ours + theirs).collect();
        Self::new(&sums)
    }

    fn numbers(&self) -> impl Iterator<Item = f32> {
        let scale = self.0.first_chunk().copied().map_or(0.0, f32::from_le_bytes);
        self.0[SCALE_BYTES..].iter().map(move |step| f32::from(step.cast_signed()) * scale)
    }

    pub fn dimensions(&self) -> usize {
        self.0.len() - SCALE_BYTES
    }

    /// Returns the cosine with each of the vectors of this size that lie in a row in `stored`.
    pub(super) fn cosines(&self, stored: &[u8]) -> impl Iterator<Item = f32> {
        stored.chunks_exact(self.0.len()).map(|other| cosine(&self.0, other))
    }
}

/// Returns the cosine of two vectors in their stored form.
fn cosine(a: &[u8], b: &[u8]) -> f32 {
    let (Some((scale_a, a)), Some((scale_b, b))) = (a.split_first_chunk(), b.split_first_chunk())
    else {
        return 0.0;
    };
    let product =
        |(a, b): (&u8, &u8)| i32::from(i16::from(a.cast_signed()) * i16::from(b.cast_signed()));
    let cosine = a.iter().zip(b).map(product).sum::<i32>() as f32
        * f32::from_le_bytes(*scale_a)
        * f32::from_le_bytes(*scale_b);
    // A damaged file may hold anything.
    if cosine.abs() <= 1.01 { cosine } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_keep_the_angle_at_any_length() {
        let stored = [Vector::new(&[40.0, 30.0]).0, Vector::new(&[0.0, 0.0]).0].concat();
        let cosines: Vec<f32> = Vector::new(&[0.3, 0.4]).cosines(&stored).collect();
        assert!((cosines[0] - 0.96).abs() < 0.005 && cosines[1] == 0.0, "{cosines:?}");
    }
}
