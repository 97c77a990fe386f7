//! What a caller is allowed to do, and which scopes it may name.

use super::{caller::Caller, rights::Rights};
use crate::base::error::{Error, ErrorKind, Result};

/// What a token stands for. The HTTP server puts one in the extensions of each request.
#[derive(Clone, Debug)]
pub struct Grant {
    pub caller: Caller,
    pub rights: Rights,
}

impl Grant {
    /// Returns the caller to hand to a [`Memory`](crate::Memory), which enforces its rights.
    pub fn into_caller(self) -> Caller {
        self.caller.limited_to(self.rights)
    }
}

impl Caller {
    /// The same caller with no more than these rights.
    #[must_use]
    pub fn limited_to(mut self, rights: Rights) -> Self {
        self.rights = self.rights.min(rights);
        self
    }

    /// The same caller, kept to the scopes that it has now. If it names another, with
    /// [`within`](Self::within) or in a draft, the call is refused.
    #[must_use]
    pub fn tied(mut self) -> Self {
        self.is_tied = true;
        self.named_a_scope = true;
        self
    }

    /// Fails unless the caller has the `needed` rights.
    pub(crate) fn require(&self, needed: Rights) -> Result<()> {
        if self.rights >= needed {
            return Ok(());
        }
        let limit = if self.rights == Rights::Read { "read" } else { "read and propose" };
        Err(Error::new(ErrorKind::Forbidden, format!("this caller may only {limit}"))
            .with_hint("ask the person to make the change, or for a token with more rights"))
    }

    /// Fails if the caller is tied to its scopes and has named another.
    pub(crate) fn require_own_scopes(&self) -> Result<()> {
        let Some(scope) = self.refused_scope else { return Ok(()) };
        Err(Error::new(
            ErrorKind::Forbidden,
            format!("this caller is tied to its own scopes, and cannot name another {scope}"),
        )
        .with_hint(format!("leave the {scope} out")))
    }
}
