//! The multiplication of bytes by 8-bit weights, where nearly all of the model's time goes.
//!
//! The general library rearranges the weights at each call, which alone takes longer than a hook
//! may. With AVX2 they are read where they lie. Both ways give the same whole numbers.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_tensor::Matrix;

/// Fills `sums` with the dot product of each row of `bytes` and each row of `weights`.
pub fn multiply(bytes: &[u8], weights: &[i8], width: usize, sums: &mut [i32]) -> Option<()> {
    #[cfg(target_arch = "x86_64")]
    if avx2::fits(weights, width) && is_x86_feature_detected!("avx2") {
        #[allow(unsafe_code, reason = "the only way to call code for a feature found at run time")]
        // SAFETY: The function is safe code that needs AVX2, which this processor has.
        unsafe {
            avx2::multiply(bytes, weights, width, sums);
        }
        return Some(());
    }
    multiply_anywhere(bytes, weights, width, sums)
}

/// Does what [`multiply`] does on any processor, through the general library.
fn multiply_anywhere(bytes: &[u8], weights: &[i8], width: usize, sums: &mut [i32]) -> Option<()> {
    let left = Matrix::try_from_data([bytes.len() / width, width], bytes).ok()?;
    let size = [width, weights.len() / width];
    let right = Matrix::from_slice_with_strides(size, weights, [1, width]).ok()?;
    let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Unpacked(right));
    GemmExecutor::<u8, i8, i32>::new().gemm(sums, left, right, GemmOptions::default()).ok()
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    /// How many bytes a register holds.
    const LANES: usize = 32;
    /// This many rows of weights stay in the nearest cache while all the tokens pass.
    const BLOCK: usize = 16;

    /// Whether the weights divide into whole registers and into groups of four rows.
    pub fn fits(weights: &[i8], width: usize) -> bool {
        width.is_multiple_of(LANES) && weights.len().is_multiple_of(4 * width)
    }

    #[target_feature(enable = "avx2")]
    pub fn multiply(bytes: &[u8], weights: &[i8], width: usize, sums: &mut [i32]) {
        let (steps, outputs) = (width / LANES, weights.len() / width);
        let (bytes, weights) = (bytes.as_chunks().0, weights.as_chunks().0);
        for (block, weights) in weights.chunks(BLOCK * steps).enumerate() {
            for (pair, sums) in bytes.chunks(2 * steps).zip(sums.chunks_mut(2 * outputs)) {
                // An odd last token is paired with itself.
                let (first, second) = (&pair[..steps], &pair[pair.len() - steps..]);
                let below = sums.len() - outputs;
                for (group, four) in weights.chunks_exact(4 * steps).enumerate() {
                    let at = block * BLOCK + group * 4;
                    let [upper, lower] = tile(first, second, four);
                    sums[at..at + 4].copy_from_slice(&upper);
                    sums[below + at..below + at + 4].copy_from_slice(&lower);
                }
            }
        }
    }

    /// Multiplies two tokens by four rows of weights, which is as much as the registers hold.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn tile(first: &[[u8; LANES]], second: &[[u8; LANES]], four: &[[i8; LANES]]) -> [[i32; 4]; 2] {
        let steps = first.len();
        let row = |index: usize| &four[index * steps..][..steps];
        let (rows, second) = ([row(0), row(1), row(2), row(3)], &second[..steps]);
        let (mut upper, mut lower) = ([_mm256_setzero_si256(); 4], [_mm256_setzero_si256(); 4]);
        for step in 0..steps {
            let (first, second) = (cast(first[step]), cast(second[step]));
            for index in 0..4 {
                let weights = cast(rows[index][step]);
                upper[index] = add_products(upper[index], first, weights);
                lower[index] = add_products(lower[index], second, weights);
            }
        }
        [totals(upper), totals(lower)]
    }

    /// Adds the products of 32 bytes and 32 weights to eight running sums.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn add_products(sums: __m256i, bytes: __m256i, weights: __m256i) -> __m256i {
        let pairs = _mm256_maddubs_epi16(bytes, weights);
        _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
    }

    /// Adds up the eight running sums of each of four registers.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn totals([a, b, c, d]: [__m256i; 4]) -> [i32; 4] {
        let halves = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
        cast(_mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256::<1>(halves)))
    }
}

#[test]
fn both_ways_give_the_exact_sums() {
    for (rows, width, outputs) in [(1, 32, 4), (5, 96, 20), (4, 64, 32), (3, 7, 5)] {
        let bytes: Vec<_> = (0..rows * width).map(|n| (255 - n * n % 256) as u8).collect();
        let weights: Vec<_> = (0..outputs * width).map(|n| (64 - n as i32 % 129) as i8).collect();
        let dot = |a: &[u8], b: &[i8]| a.iter().zip(b).map(|(&a, &b)| a as i32 * b as i32).sum();
        let expected: Vec<i32> =
            bytes.chunks(width).flat_map(|a| weights.chunks(width).map(|b| dot(a, b))).collect();
        for way in [multiply, multiply_anywhere] {
            let mut sums = vec![7; rows * outputs];
            way(&bytes, &weights, width, &mut sums).unwrap();
            assert_eq!(sums, expected);
        }
    }
}
