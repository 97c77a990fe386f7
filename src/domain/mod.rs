//! Values and rules that need no files and no network.

pub mod trigger;
