//! Makes the tables that are compiled into the program, so that nothing is loaded when it starts.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let out = env::var("OUT_DIR")?;
    fs::write(Path::new(&out).join("simplified.rs"), simplified())?;
    fs::write(Path::new(&out).join("adapters.rs"), adapters()?)?;
    if links_at_a_fixed_address() {
        println!("cargo::rustc-link-arg-bin=mam=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=adapters");
    Ok(())
}

/// Whether the program is linked so that the loader has no pointers to adjust, which would take a
/// third of its start-up. Its libraries, heap and stack are still placed at random.
fn links_at_a_fixed_address() -> bool {
    let variable = |name| env::var(name).unwrap_or_default();
    variable("TARGET").ends_with("-linux-gnu")
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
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
