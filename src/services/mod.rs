//! The product's rules, one module for each kind of work.
//!
//! Each may use only those after it in this order: `conversation`, `transfer`, `tidy`, `review`,
//! `write`, `recall`, `compare`.

pub mod compare;
pub mod conversation;
pub mod recall;
pub mod review;
pub mod tidy;
pub mod transfer;
pub mod write;
