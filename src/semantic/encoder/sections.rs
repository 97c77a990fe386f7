//! Arrays laid end to end, each aligned so that it can be used where it lies.
//!
//! Nothing names or measures them: the reader asks for them in the order in which they were put.

use bytemuck::Pod;

/// Each array starts at a multiple of this many bytes.
pub const ALIGNMENT: usize = 64;

/// Appends an array to `body`.
pub fn put<T: Pod>(body: &mut Vec<u8>, items: &[T]) {
    body.extend_from_slice(bytemuck::cast_slice(items));
    body.resize(body.len().next_multiple_of(ALIGNMENT), 0);
}

/// The arrays that have not been read yet.
pub struct Sections<'a>(pub &'a [u8]);

impl<'a> Sections<'a> {
    /// Takes the next array, of `count` items, unless the bytes run out.
    pub fn take<T: Pod>(&mut self, count: usize) -> Option<&'a [T]> {
        let length = count.checked_mul(size_of::<T>())?;
        let (section, rest) =
            self.0.split_at_checked(length.checked_next_multiple_of(ALIGNMENT)?)?;
        self.0 = rest;
        bytemuck::try_cast_slice(&section[..length]).ok()
    }
}
