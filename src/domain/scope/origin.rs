//! One spelling for all the addresses of a Git repository.

/// Reduces an address to `host/owner/repo`, without scheme, credentials, port or `.git`. A local
/// path stays a path.
pub fn normalize_origin(address: &str) -> String {
    let address = address.trim().replace('\\', "/");
    let (has_scheme, rest) =
        address.split_once("://").map_or((false, &*address), |(_, rest)| (true, rest));
    let is_drive = rest.get(1..3) == Some(":/");
    let origin = if is_drive || rest.starts_with(['/', '.', '~']) {
        rest.to_owned()
    } else {
        // A password may hold a `/`, so everything up to the last `@` is dropped.
        let rest = rest.rsplit_once('@').map_or(rest, |(_, rest)| rest);
        let rest = rest.split(['?', '#']).next().unwrap_or_default();
        let separators: &[char] = if has_scheme { &['/'] } else { &[':', '/'] };
        let (host, path) = rest.split_once(separators).unwrap_or((rest, ""));
        let host = host.split(':').next().unwrap_or_default();
        let host = ["ssh.", "altssh.", "www."]
            .iter()
            .find_map(|start| host.strip_prefix(start))
            .unwrap_or(host);
        format!("{host}/{}", path.trim_start_matches('/')).to_lowercase()
    };
    let origin = origin.trim_end_matches('/');
    origin.strip_suffix(".git").unwrap_or(origin).trim_end_matches('/').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_remote_agrees() {
        for address in [
            "git@github.com:Acme/api.git",
            "ssh://git@ssh.github.com:443/acme/api.git/",
            "https://ann:se/cret@github.com/acme/api",
            "https://github.com/acme/api.git?token=abc",
            "github.com/acme/api",
        ] {
            assert_eq!(normalize_origin(address), "github.com/acme/api", "{address}");
        }
        assert_eq!(normalize_origin("file:///srv/Api.git"), normalize_origin("/srv/Api/.git"));
    }
}
