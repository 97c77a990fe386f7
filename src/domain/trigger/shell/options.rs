//! Knows which options take the next word as their value.

use super::WordRole;

/// Options that take no value in nearly every program that has them.
const COMMON_FLAGS: &str = "-- -v -vv -q -y --all --debug --dry-run --force --global --help \
    --json --quiet --silent --verbose --yes";
/// The longest word that is taken for a cluster of one-letter options.
pub(super) const MAX_CLUSTER_BYTES: usize = 16;

/// Returns the options that take a value before the subcommand of a well-known program, or before
/// the program that a wrapper runs. They are separated by spaces.
pub(super) fn value_options(program: &str) -> Option<&'static str> {
    let options = match program {
        "apt" | "apt-get" => "-c -o -t",
        "aws" => "--ca-bundle --color --endpoint-url --output --profile --query --region",
        "bun" | "bunx" => "-c -F -p --config --cwd --filter --package",
        "cargo" => "-C -Z --color --config --manifest-path",
        "conda" | "mamba" | "micromamba" => "-n -p --cwd --name --prefix",
        "doas" => "-C -u",
        "docker" | "podman" => "-c -H -l --config --connection --context --host --log-level --url",
        "docker-compose" => {
            "-f -p --ansi --env-file --file --parallel --profile --progress --project-directory \
             --project-name"
        }
        "env" => "-C -u --chdir --unset",
        "exec" => "-a",
        "gh" => "-R --repo",
        "git" => "-C -c --config-env --git-dir --namespace --work-tree",
        "go" => "-C",
        "helm" => "-n --kube-context --kubeconfig --namespace",
        "ionice" => "-c -n --class --classdata",
        "kubectl" | "oc" => {
            "-n -s -v --as --cluster --context --kubeconfig --namespace --request-timeout \
             --server --token --user"
        }
        "nice" => "-n --adjustment",
        "npm" => "-C -w --cache --loglevel --package --prefix --registry --userconfig --workspace",
        "npx" | "pnpx" => "-c -p -w --call --package --workspace",
        "pip" | "pip3" => "--cache-dir --log --proxy --python --retries --timeout",
        "pipx" => "--python --spec",
        "pnpm" => "-C -F --dir --filter --loglevel --package --reporter",
        "poetry" => "-C -P --directory --project",
        "stdbuf" => "-e -i -o",
        "sudo" => "-C -D -g -h -p -R -r -T -t -U -u --chdir --group --host --prompt --user",
        "systemctl" => "-H -M -p -t --host --machine --property --state --type",
        "time" => "-f -o --format --output",
        "timeout" => "-k -s --kill-after --signal",
        "uv" | "uvx" => {
            "-p -w --cache-dir --color --config-file --directory --env-file --extra --from \
             --group --index --only-group --package --project --python --with --with-editable \
             --with-requirements"
        }
        "watch" => "-n --interval",
        "xargs" => "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
        "yarn" => "-p --cwd --package --registry",
        "builtin" | "bundle" | "busybox" | "command" | "hatch" | "nohup" | "pdm" | "pipenv"
        | "rm" | "setsid" | "terraform" | "tofu" => "",
        _ if is_unix_shell(program) => "-o -O --init-file --rcfile",
        _ if is_python(program) => "-c -W -X",
        _ => return None,
    };
    Some(options)
}

/// Says whether a program is a shell that takes a script after `-c`.
pub(super) fn is_unix_shell(program: &str) -> bool {
    matches!(program, "bash" | "sh" | "zsh" | "dash" | "ksh" | "ash" | "fish")
}

/// Says whether a program is Python under any of its names, such as `python3.12`.
pub(super) fn is_python(program: &str) -> bool {
    let name = program.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
    name == "python" || name == "py"
}

/// Says what a plain word after `option` would be, given the program's `value_options` if any.
pub(super) fn role_after(option: &str, value_options: Option<&str>) -> WordRole {
    if let Some(known) = value_options {
        return if takes_next_word(option, known) { WordRole::Value } else { WordRole::Operand };
    }
    let holds_value = option.contains('=') || option.ends_with(|last: char| last.is_ascii_digit());
    if holds_value || option.starts_with("--no-") || is_listed(option, COMMON_FLAGS) {
        return WordRole::Operand;
    }
    WordRole::PossibleValue
}

/// Says whether an option, or the last of a cluster such as `-Eu`, takes the next word.
fn takes_next_word(option: &str, value_options: &str) -> bool {
    if option.starts_with("--") {
        return is_listed(option, value_options);
    }
    if option.len() > MAX_CLUSTER_BYTES {
        return false;
    }
    // The first letter that takes a value takes the rest of the word, if there is any.
    let mut letters = option.chars().skip(1).take_while(char::is_ascii_alphanumeric).enumerate();
    let found = letters.find(|(_, letter)| is_listed(&format!("-{letter}"), value_options));
    found.is_some_and(|(index, _)| index + 2 == option.len())
}

/// Says whether `option` is in a list that is separated by spaces.
pub(super) fn is_listed(option: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == option)
}
