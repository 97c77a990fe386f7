//! The optional language model, which turns a text into a vector that stands for its meaning.
//!
//! [`install`] converts the published model once into a single file under `state_dir`. A new
//! process maps that file and uses it as it lies, so there is nothing to load and no daemon.
//!
//! Invariant: the file holds no path, and it is replaced whole, never changed in place.

mod bert;
mod convert;
mod download;
mod embed;
mod file;
mod linear;
mod normalizer;
mod products;
mod sections;
mod tokenizer;
mod vocabulary;

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use serde::Serialize;

pub use self::embed::Encoder;
use self::{download::PinnedFile, file::ModelFile};
use crate::base::{
    error::{Error, ErrorKind, IoContext, Result},
    fs::{open_private, replace_file},
};

/// The model's repository on Hugging Face.
pub const NAME: &str = "ibm-granite/granite-embedding-107m-multilingual";
/// The model that version 0.3.0 downloaded, which still works.
pub(crate) const EARLIER_NAME: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
/// Where the model comes from unless a mirror is named.
pub const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
/// The size of the download, in millions of bytes.
pub const DOWNLOAD_MEGABYTES: u64 = 224;
/// The size of the converted model, in millions of bytes.
pub const INSTALLED_MEGABYTES: u64 = 117;

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

/// The published files of the model [`NAME`].
const PINS: [PinnedFile; 3] = [
    PinnedFile {
        name: CONFIG,
        bytes: 697,
        sha256: "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
    },
    PinnedFile {
        name: TOKENIZER,
        bytes: 9_081_382,
        sha256: "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
    },
    PinnedFile {
        name: WEIGHTS,
        bytes: 214_000_232,
        sha256: "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
    },
];

/// Where a model is installed from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The model called [`NAME`], from Hugging Face or a mirror of it.
    Hub {
        /// The server's address, such as [`DEFAULT_ENDPOINT`].
        endpoint: String,
    },
    /// A folder with the `config.json`, `tokenizer.json` and `model.safetensors` of a BERT or
    /// XLM-RoBERTa model that has a Unigram tokenizer.
    Folder(PathBuf),
}

/// How far an installation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The files are arriving.
    Downloading {
        /// The bytes on the disk, with those that an earlier attempt left.
        done: u64,
        /// The bytes in all the files.
        total: u64,
    },
    /// The files are being turned into the compact form.
    Converting,
}

/// The model that is in place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
pub struct Installed {
    /// [`NAME`], or the name of the folder that another model came from.
    pub name: String,
    /// Hexadecimal digits that follow from the content of the source files.
    pub id: String,
    /// How many numbers a vector has.
    pub dimensions: usize,
    /// The size of the file.
    pub bytes: u64,
    /// Where the file is.
    pub path: PathBuf,
}

/// Installs a model in place of any other, which stays if this fails.
/// A download that was interrupted goes on from where it stopped.
pub fn install(
    state_dir: &Path,
    origin: &Origin,
    progress: &mut dyn FnMut(Progress),
) -> Result<Installed> {
    install_pinned(state_dir, origin, &PINS, progress)
}

/// Does the work of [`install`]. Tests pass the pins of a smaller model.
fn install_pinned(
    state_dir: &Path,
    origin: &Origin,
    pins: &[PinnedFile],
    progress: &mut dyn FnMut(Progress),
) -> Result<Installed> {
    let _lock = lock(state_dir)?;
    let downloads = folder(state_dir).join("download");
    let source = match origin {
        Origin::Folder(source) => source,
        Origin::Hub { endpoint } => {
            download::fetch_all(endpoint, pins, &downloads, progress)?;
            &downloads
        }
    };
    progress(Progress::Converting);
    let path = path(state_dir);
    replace_file(&path, &convert::convert(source, pins)?)?;
    let _ = fs::remove_dir_all(&downloads);
    Ok(open_required(state_dir)?.describe())
}

/// Deletes the model and any unfinished download. Tells whether there was either.
pub fn remove(state_dir: &Path) -> Result<bool> {
    let folder = folder(state_dir);
    if !folder.try_exists().or_cannot("read", &folder)? {
        return Ok(false);
    }
    let _lock = lock(state_dir)?;
    match fs::remove_dir_all(&folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
        other => {
            other.or_cannot("delete", &folder)?;
            Ok(true)
        }
    }
}

/// Describes the model, if there is one. Only the file's header and length are checked.
pub fn installed(state_dir: &Path) -> Result<Option<Installed>> {
    Ok(ModelFile::open(&path(state_dir))?.map(|file| file.describe()))
}

/// Checks every byte of the model. It is an error if there is none.
pub fn verify(state_dir: &Path) -> Result<()> {
    open_required(state_dir)?.verify()
}

/// Opens the model, which must be installed.
fn open_required(state_dir: &Path) -> Result<ModelFile> {
    ModelFile::open(&path(state_dir))?.ok_or_else(|| {
        Error::new(ErrorKind::NotFound, "no model is installed")
            .with_hint("run `mam model install`")
    })
}

fn folder(state_dir: &Path) -> PathBuf {
    state_dir.join("model")
}

fn path(state_dir: &Path) -> PathBuf {
    folder(state_dir).join("encoder.bin")
}

/// Takes the lock that keeps two processes from writing to the same download.
fn lock(state_dir: &Path) -> Result<File> {
    let path = state_dir.join("model.lock");
    let lock = open_private(&path).or_cannot("write", &path)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::Error(cause)) => Err(Error::io("lock", &path, &cause)),
        Err(TryLockError::WouldBlock) => {
            Err(Error::new(ErrorKind::Busy, "another mam is installing the model")
                .with_hint("wait for it to finish"))
        }
    }
}

#[cfg(test)]
mod tests;
