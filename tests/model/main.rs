//! The language model through the library: installing it, using it, and damage to it.

mod seeded;
mod server;
mod tiny;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use multi_agent_memory::{
    Error, ErrorKind, Result,
    model::{self, Encoder, Installed, Origin},
};
use serde::Deserialize;
use tempfile::TempDir;

use self::server::{Server, answer, rest};

const SYNONYMS: &[&[&str]] = &[&["car", "automobile", "汽车"], &["deploy", "release", "部署"]];
/// The length of the published `config.json`, which is the first file to be downloaded.
const CONFIG_BYTES: usize = 697;

struct Home {
    root: TempDir,
    source: PathBuf,
    state: PathBuf,
}

impl Home {
    fn new() -> Self {
        let root = tempfile::tempdir().expect("a temporary folder");
        let (source, state) = (root.path().join("tiny"), root.path().join("state"));
        tiny::write(&source, SYNONYMS);
        Self { root, source, state }
    }

    fn install(&self) -> Result<Installed> {
        model::install(&self.state, &Origin::Folder(self.source.clone()), &mut |_| {})
    }

    fn fail_to_download(&self, endpoint: &str) -> Error {
        let origin = Origin::Hub { endpoint: endpoint.to_owned() };
        model::install(&self.state, &origin, &mut |_| {}).expect_err("a failure")
    }
}

fn open(state: &Path) -> Encoder {
    Encoder::open(state).expect("a sound model").expect("an installed model")
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
fn assert_says(error: &Error, words: &str) {
    assert!(error.to_string().contains(words) && error.hint().is_some(), "{error:?}");
}

#[test]
fn a_model_from_a_folder_is_installed_used_and_removed() {
    let home = Home::new();
    assert!(Encoder::open(&home.state).unwrap().is_none());
    assert_eq!(model::verify(&home.state).unwrap_err().kind(), ErrorKind::NotFound);
    assert!(!model::remove(&home.state).unwrap());

    let installed = home.install().unwrap();
    assert_eq!((&installed.name[..], installed.dimensions), ("tiny", 32));
    assert_eq!(model::installed(&home.state).unwrap().as_ref(), Some(&installed));
    model::verify(&home.state).unwrap();

    let encoder = open(&home.state);
    assert_eq!(encoder.id(), installed.id);
    let car = encoder.embed("Where is my Car?", 128);
    let similarity = |text| cosine(&car, &encoder.embed(text, 128));
    assert!((cosine(&car, &car) - 1.0).abs() < 1e-5);
    assert!(similarity("an old automobile") > 0.99 && similarity("我的汽车在哪里") > 0.99);
    assert!(similarity("deploy the automobile") > 0.7);
    assert!(similarity("release it") < 0.2 && similarity("Where is my scarf?") < 0.2);
    drop(encoder);

    assert!(model::remove(&home.state).unwrap());
    assert_eq!(model::installed(&home.state).unwrap(), None);
}

#[test]
fn the_id_follows_the_content_of_the_sources() {
    let home = Home::new();
    let id = home.install().unwrap().id;
    assert_eq!(Home::new().install().unwrap().id, id);
    tiny::write(&home.source, &[&["boat"]]);
    assert_ne!(home.install().unwrap().id, id);
}

#[test]
fn many_texts_get_the_vectors_that_each_gets_alone() {
    fn shareable(_: &(impl Send + Sync)) {}
    let home = Home::new();
    home.install().unwrap();
    let encoder = open(&home.state);
    shareable(&encoder);
    let texts: Vec<_> = (0..40).map(|n| "car ".repeat(n) + "部署").collect();
    let texts: Vec<_> = texts.iter().map(String::as_str).chain(["", "\0 ▁ 👩‍👩‍👧"]).collect();
    let alone: Vec<_> = texts.iter().map(|text| encoder.embed(text, 32)).collect();
    assert_eq!(encoder.embed_all(&texts, 32), alone);
    assert!(encoder.embed_all(&[], 32).is_empty());
}

#[test]
fn only_the_start_of_a_long_text_is_read() {
    let home = Home::new();
    home.install().unwrap();
    let encoder = open(&home.state);
    let long = "汽车".repeat(2_000_000);
    for (limit, expected) in [(0, 2), (1, 2), (3, 3), (128, 128), (usize::MAX, 512)] {
        assert_eq!(encoder.tokens(&long, limit).len(), expected);
    }
    assert_eq!(encoder.embed(&long, 0).len(), encoder.dimensions());
}

#[test]
fn a_copy_of_the_state_works_without_the_original() {
    let home = Home::new();
    let path = home.install().unwrap().path;
    let before = open(&home.state).embed("car", 16);
    let copy = home.root.path().join("copy");
    fs::create_dir_all(copy.join("model")).unwrap();
    fs::copy(&path, copy.join(path.strip_prefix(&home.state).unwrap())).unwrap();
    fs::remove_dir_all(&home.state).unwrap();
    fs::remove_dir_all(&home.source).unwrap();
    assert_eq!(open(&copy).embed("car", 16), before);
}

#[test]
fn an_unusable_folder_is_explained_and_the_old_model_stays() {
    let home = Home::new();
    let installed = home.install().unwrap();
    for (name, from, to, words) in [
        ("config.json", "\"hidden_size\":32", "\"hidden_size\":64", "has the shape"),
        ("config.json", "_heads\":2", "_heads\":0", "not possible"),
        ("config.json", "_layers\":1", "_layers\":2", "no tensor"),
        ("config.json", "\"bert\"", "\"gpt2\"", "only \"bert\""),
        ("tokenizer.json", "\"vocab\"", "\"merges\"", "Unigram"),
        ("tokenizer.json", "\"unk_id\":3", "\"unk_id\":999", "more tokens"),
        ("tokenizer.json", "Lowercase", "Other", "not supported"),
    ] {
        let path = home.source.join(name);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace(from, to)).unwrap();
        assert_says(&home.install().unwrap_err(), words);
        tiny::write(&home.source, SYNONYMS);
    }
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let path = home.source.join(name);
        let bytes = fs::read(&path).unwrap();
        for length in [0, bytes.len() / 2] {
            fs::write(&path, &bytes[..length]).unwrap();
            assert_says(&home.install().unwrap_err(), name);
        }
        fs::remove_file(&path).unwrap();
        assert_says(&home.install().unwrap_err(), name);
        fs::write(&path, bytes).unwrap();
    }
    assert_eq!(model::installed(&home.state).unwrap(), Some(installed));
}

#[test]
fn a_cut_or_foreign_file_is_an_error_that_installing_mends() {
    let home = Home::new();
    let path = home.install().unwrap().path;
    let bytes = fs::read(&path).unwrap();
    let flipped = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    for (content, words) in [
        (Vec::new(), "not a model file"),
        (b"garbage ".repeat(100), "not a model file"),
        (flipped(8), "another version"),
        (flipped(70), "header"),
        (bytes[..100].to_vec(), "header"),
        (bytes[..bytes.len() - 1].to_vec(), "cut short"),
        ([&bytes[..], b"!"].concat(), "added to"),
    ] {
        fs::write(&path, content).unwrap();
        assert_says(&model::installed(&home.state).unwrap_err(), words);
        assert_says(&Encoder::open(&home.state).err().unwrap(), words);
    }
    home.install().unwrap();
    model::verify(&home.state).unwrap();
}

#[test]
fn damage_to_the_body_fails_the_checksum_and_still_gives_finite_vectors() {
    let home = Home::new();
    let path = home.install().unwrap().path;
    let bytes = fs::read(&path).unwrap();
    let starts = (640..2560).step_by(64).chain((2560..bytes.len() - 200).step_by(997));
    for (start, filler) in starts.zip([0xff, 0x7f, 0x01].into_iter().cycle()) {
        let mut damaged = bytes.clone();
        damaged[start..start + 200].fill(filler);
        fs::write(&path, damaged).unwrap();
        assert_says(&model::verify(&home.state).unwrap_err(), "checksum");
        let vector = open(&home.state).embed("deploy the car 部署汽车", 16);
        assert!(vector.len() == 32 && vector.iter().all(|number| number.is_finite()));
    }
}

#[test]
fn an_interrupted_download_is_resumed_and_a_wrong_one_is_deleted() {
    let home = Home::new();
    let wrong = [b'x'; CONFIG_BYTES];
    let server = Server::start(vec![
        answer("200 OK", CONFIG_BYTES, &wrong[..100]),
        rest(&wrong, 100),
        answer("200 OK", 6, b"Log in"),
    ]);
    assert_says(&home.fail_to_download(&server.endpoint), "interrupted after 100 of 697 bytes");
    assert_says(&home.fail_to_download(&server.endpoint), "checksum, so the download was deleted");
    assert_says(&home.fail_to_download(&server.endpoint), "deleted");
    let requests = server.requests();
    let path = format!("/{}/resolve/main/config.json", model::NAME.to_lowercase());
    assert!(requests[0].contains(&path));
    assert!(requests[1].contains("range: bytes=100-") && !requests[2].contains("range:"));
    assert_eq!(model::installed(&home.state).unwrap(), None);
}

#[test]
fn a_server_without_the_model_is_explained() {
    let home = Home::new();
    let server = Server::start(vec![answer("404 Not Found", 0, b""), b"nonsense\r\n\r\n".to_vec()]);
    assert_says(&home.fail_to_download(&server.endpoint), "404");
    assert_says(&home.fail_to_download(&server.endpoint), "cannot download");
    assert_says(&home.fail_to_download("nowhere"), "not the address of a server");
}

#[test]
fn one_installation_runs_at_a_time() {
    let home = Home::new();
    let mut meanwhile = |_| assert_eq!(home.install().unwrap_err().kind(), ErrorKind::Busy);
    model::install(&home.state, &Origin::Folder(home.source.clone()), &mut meanwhile).unwrap();
}

/// The reference is Python's `tokenizers` and a forward pass of the unrounded weights.
#[test]
#[ignore = "needs the real model; tests/model/real installs it and runs this"]
fn the_real_model_agrees_with_the_reference() {
    #[derive(Deserialize)]
    struct Case {
        text: String,
        tokens: Vec<u32>,
        vector_start: Vec<f32>,
    }
    let state = PathBuf::from(env::var_os("MAM_TEST_MODEL_STATE").expect("MAM_TEST_MODEL_STATE"));
    let installed = model::installed(&state).unwrap().unwrap();
    assert_eq!(installed.name, model::NAME);
    assert_eq!(installed.bytes.div_ceil(1_000_000), model::INSTALLED_MEGABYTES);
    let encoder = open(&state);
    for case in serde_json::from_str::<Vec<Case>>(include_str!("reference.json")).unwrap() {
        assert_eq!(encoder.tokens(&case.text, 128), case.tokens, "{}", case.text);
        for (found, expected) in encoder.embed(&case.text, 128).iter().zip(&case.vector_start) {
            assert!((found - expected).abs() < 0.015, "{}: {found} for {expected}", case.text);
        }
    }
}
