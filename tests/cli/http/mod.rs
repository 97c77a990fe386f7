//! `mam serve`, always on a free port that the system chose.

mod access;
mod backup;
mod events;
mod life;
mod limits;
mod notes;
mod page;
mod parity;
mod review;
pub mod server;
