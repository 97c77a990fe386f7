//! Makes the tables that are compiled into the program, so that nothing is loaded when it starts.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("simplified.rs"), simplified())?;
    fs::write(Path::new(&out).join("adapters.rs"), adapters()?)?;
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=adapters");
    Ok(())
}

/// Writes OpenCC's traditional-to-simplified characters as a sorted array of pairs.
fn simplified() -> String {
    let table: BTreeMap<char, char> = hanconv::RawDictionary::TSCharacters
        .iter()
        .filter_map(|(from, to)| Some((from.chars().next()?, to.chars().next()?)))
        .filter(|(from, to)| from != to)
        .collect();
    // A few simplified forms have a simpler form again; both must end at the same character.
    let pairs: Vec<(char, char)> =
        table.iter().map(|(from, to)| (*from, *table.get(to).unwrap_or(to))).collect();
    format!("&{pairs:?}")
}

/// Writes the name and text of each file in a host's folder as an array, so that adding a host
/// changes no code.
fn adapters() -> Result<String> {
    let mut files = BTreeMap::new();
    for host in fs::read_dir("adapters")? {
        let host = host?;
        for file in fs::read_dir(host.path()).into_iter().flatten() {
            let file = file?;
            let name = format!("{}/{}", host.file_name().display(), file.file_name().display());
            if file.file_type()?.is_file() && !name.contains("/.") {
                files.insert(name, fs::read_to_string(file.path())?);
            }
        }
    }
    Ok(format!("&{:?}", files.into_iter().collect::<Vec<_>>()))
}
