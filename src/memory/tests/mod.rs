//! The rules of the services, tested in process through [`Memory`](super::Memory).

mod importing;
mod queries;
mod ranking;
mod scratch;
mod sharing;
mod tool_calls;
