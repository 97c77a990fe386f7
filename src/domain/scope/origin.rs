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
        let (host, path) = (host.to_lowercase(), path.trim_matches('/').to_lowercase());
        azure_origin(&host, &path).unwrap_or_else(|| format!("{host}/{path}"))
    };
    let origin = origin.trim_end_matches('/');
    origin.strip_suffix(".git").unwrap_or(origin).trim_end_matches('/').to_owned()
}

/// Spells each of Azure DevOps' addresses as its HTTPS one: `dev.azure.com/org/project/_git/repo`.
/// The start of an address, as in a `folders` pattern, gives the start of that.
fn azure_origin(host: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
    let organisation = host.strip_suffix(".visualstudio.com");
    if host != "dev.azure.com" && organisation.is_none() {
        return None;
    }
    for part in parts.iter_mut().filter(|part| **part == "_ssh") {
        *part = "_git";
    }
    if parts.first() == Some(&"v3") {
        parts.remove(0);
        if parts.len() == 3 {
            parts.insert(2, "_git");
        }
    } else if let Some(organisation) = organisation {
        parts.retain(|part| *part != "defaultcollection");
        parts.insert(0, organisation);
    }
    // The project is left out if the repository has its name.
    if let [_, "_git", repository] = parts[..] {
        parts.insert(1, repository.trim_end_matches(".git"));
    }
    Some(format!("dev.azure.com/{}", parts.join("/")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn azure_devops_has_one_origin_and_stored_ones_still_match() {
        for address in [
            "git@ssh.dev.azure.com:v3/acme/Shop/api",
            "https://acme@dev.azure.com/acme/shop/_git/api",
            "https://acme.visualstudio.com/DefaultCollection/shop/_git/api",
            "acme@vs-ssh.visualstudio.com:v3/acme/shop/api",
            "dev.azure.com/v3/acme/shop/api",
            "dev.azure.com/acme/shop/_git/api",
        ] {
            assert_eq!(normalize_origin(address), "dev.azure.com/acme/shop/_git/api", "{address}");
        }
        let short = normalize_origin("https://dev.azure.com/acme/_git/api");
        assert_eq!(short, normalize_origin("git@ssh.dev.azure.com:v3/acme/api/api"));
        assert_eq!(normalize_origin("dev.azure.com/v3/acme"), "dev.azure.com/acme");
    }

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
