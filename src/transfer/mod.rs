//! Memory on the move: import, export, backup, restore and sync.

mod export;
mod import;
mod paths;

pub use self::{
    export::Exported,
    import::{Format, Import, Imported, ImportedNote},
};
pub(crate) use self::{
    export::export,
    import::{discover, import},
};
