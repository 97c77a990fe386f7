//! Takes a summary from a file that an agent has left for the end of its turn.

use std::path::Path;

use super::record::records_folder;
use crate::{
    base::{
        error::{Error, IoContext, Result},
        fs::{read_file, replace_file},
        text::{Source, short_hash},
    },
    services::write::{self, Summary},
    storage::store::Store,
};

/// Keeps a summary file's text as a receipt, once for each time that the file is written. The file
/// stays where it is, and must not pass for the work of every later turn, conversation and project.
pub fn take_summary_file(store: &Store, path: &Path) -> Result<()> {
    let bytes = read_file(path).or_cannot("read", path)?;
    let modified = path.metadata().and_then(|file| file.modified()).ok();
    let version = short_hash(format!("{:?}", (modified, &bytes)).as_bytes(), 16);
    let name = format!("summary-{}", short_hash(path.as_os_str().as_encoded_bytes(), 16));
    let record = records_folder(store).join(name);
    if read_file(&record).ok().as_deref() != Some(version.as_bytes()) {
        let source = Source::decode(&bytes);
        if !source.is_valid() {
            return Err(Error::invalid(format!("{} is not UTF-8 text", path.display()))
                .with_hint("write the summary file as UTF-8"));
        }
        write::save_receipt(store, &Summary::new(source.text))?;
    }
    // Written each time, so that it is not cleared away as old while the file is still offered.
    replace_file(&record, version.as_bytes())
}
