//! Compiles OpenCC's traditional-to-simplified character table into a sorted array, so that the
//! program can fold Chinese without loading a dictionary when it starts.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let table: BTreeMap<char, char> = hanconv::RawDictionary::TSCharacters
        .iter()
        .filter_map(|(from, to)| Some((from.chars().next()?, to.chars().next()?)))
        .filter(|(from, to)| from != to)
        .collect();
    // A few simplified forms have a simpler form again; both must end at the same character.
    let pairs: Vec<(char, char)> =
        table.iter().map(|(from, to)| (*from, *table.get(to).unwrap_or(to))).collect();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("simplified.rs"), format!("&{pairs:?}"))?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
