//! Search by meaning: stored vectors, the local encoder, and the services that a user configures.

pub mod encoder;
pub mod providers;
pub mod vectors;
