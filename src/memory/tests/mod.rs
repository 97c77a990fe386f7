//! The rules of the services, tested in process through [`Memory`](super::Memory).

mod tool_calls;
