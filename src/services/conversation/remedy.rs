//! What a person can change so that a note is given, as a value that each door words for itself.

/// The change that would let a note through.
#[derive(Clone, Debug)]
pub enum Remedy {
    AddCue,
    AddTrigger,
    /// Take the expiry date off the note with this short id.
    Renew(String),
}

impl Remedy {
    pub fn command_line_words(&self) -> String {
        match self {
            Self::AddCue => "`mam edit ID --cue WORD` helps it".to_owned(),
            Self::AddTrigger => {
                "`mam edit ID` with --path, --command or --error gives it one".to_owned()
            }
            Self::Renew(id) => format!("`mam edit {id} --expires never` renews it"),
        }
    }

    /// The same for the page and for programs, which have no flags.
    pub fn plain_words(&self) -> &'static str {
        match self {
            Self::AddCue => "a cue helps it",
            Self::AddTrigger => "a path, a command or an error gives it one",
            Self::Renew(_) => "clearing its expiry date renews it",
        }
    }
}
