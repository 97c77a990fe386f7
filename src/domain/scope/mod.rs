//! Who a note is for, who is asking, and the one function that compares them: [`Caller::sees`].

mod audience;
mod caller;
mod grant;
mod origin;
mod rights;
mod strays;

pub use audience::{Audience, Scope};
pub use caller::{Caller, Project, Reach, is_conversation_id};
pub use grant::Grant;
pub use origin::normalize_origin;
pub use rights::Rights;
