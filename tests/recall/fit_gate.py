"""Fits the weights of the relevance gate, and writes them into the source.

    python3 tests/recall/fit_gate.py target/release/mam [SET ...]

Each SET is a folder in the format of `mam eval`; by default they are those beside this file. The
model must be installed. What is printed comes from projects that were left out of the fit.
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
WEIGHTS_FILE = HERE / "../../src/services/recall/gate/weights.rs"

# As in src/services/recall/gate/mod.rs.
MOST_PASSED = 3
BEYOND_DOUBT = 2.0
# The bar is set so that this share of a project's own prompts that need no note get one. Words
# alone carry over to new projects less well, and so get less room.
BOTHERED_BY_WORDS = 0.03
BOTHERED_WITH_MEANING = 0.06
# The brief has usually given the whole of a small vault, so a needless match there costs nothing.
BOTHERED_IF_FEW = 0.06
# How strongly weights are pulled towards 0.
SHRINKAGE = 3.0
SMALL_VAULT = 4
LARGE_VAULT_PROJECTS = 5
OF_MEANING = ("cosine", "over_chance", "over_rivals", "over_chance_if_few")

Json = dict[str, Any]
Weights = dict[str, float]


@dataclass
class Prompt:
    """One prompt against one vault, with the notes that the gate judged."""

    project: str
    # "own", "small", "large" or "foreign": see `vaults`.
    vault: str
    has_cues: bool
    needs_note: bool
    # The features of each note, and whether it is relevant.
    notes: list[tuple[Weights, bool]]


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def read_projects(folders: list[Path]) -> dict[str, tuple[list[Json], list[Json]]]:
    """Returns the notes and the queries of each project, with ids that no other project has."""
    projects: dict[str, tuple[list[Json], list[Json]]] = {}
    for folder in folders:
        for note in read_lines(folder / "notes.jsonl"):
            name = f"{folder.name}.{note.get('group', '')}"
            projects.setdefault(name, ([], []))[0].append({**note, "id": f"{name}.{note['id']}"})
        for query in read_lines(folder / "queries.jsonl"):
            name = f"{folder.name}.{query.get('group', '')}"
            relevant = [f"{name}.{label}" for label in query["relevant"]]
            projects[name][1].append({**query, "relevant": relevant})
    return projects


def vaults(folders: list[Path]) -> list[tuple[str, list[Json], list[Json]]]:
    """Puts each project's prompts against its own notes, against a few of them, against them among
    those of other projects, and against other projects' notes alone."""
    projects = read_projects(folders)
    chance = random.Random(1)
    found = []
    for name, (notes, queries) in projects.items():
        others = [other for other in projects if other != name]
        chosen = chance.sample(others, min(LARGE_VAULT_PROJECTS - 1, len(others)))
        foreign = [note for other in chosen for note in projects[other][0]]
        few = chance.sample(notes, min(SMALL_VAULT, len(notes)))
        for kind, kept in (
            ("own", notes),
            ("small", few),
            ("large", notes + foreign),
            ("foreign", foreign),
        ):
            ids = {note["id"] for note in kept}
            labelled = [
                {**query, "relevant": [label for label in query["relevant"] if label in ids]}
                for query in queries
            ]
            found.append((f"{name} {kind}", kept, labelled))
    return found


def measure(mam: str, folders: list[Path], mode: str) -> list[Prompt]:
    """Has `mam` measure the features of every prompt, with cues and without."""
    prompts = []
    with tempfile.TemporaryDirectory() as scratch:
        with (
            open(Path(scratch, "notes.jsonl"), "w", encoding="utf-8") as notes_file,
            open(Path(scratch, "queries.jsonl"), "w", encoding="utf-8") as queries_file,
        ):
            for group, notes, queries in vaults(folders):
                for file, lines in ((notes_file, notes), (queries_file, queries)):
                    file.writelines(json.dumps({**line, "group": group}) + "\n" for line in lines)
        for has_cues in (True, False):
            command = [mam, "eval", scratch, "--features", "--mode", mode]
            command += [] if has_cues else ["--no-cues"]
            printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
            for line in map(json.loads, printed.splitlines()):
                project, vault = line["group"].rsplit(" ", 1)
                judged = line["notes"][:MOST_PASSED]
                labelled = [(note["features"], note["id"] in line["relevant"]) for note in judged]
                prompts.append(Prompt(project, vault, has_cues, bool(line["relevant"]), labelled))
    return prompts


def solve(matrix: list[list[float]], values: list[float]) -> list[float]:
    """Solves a system of linear equations whose matrix is positive definite."""
    rows = [[*row, value] for row, value in zip(matrix, values, strict=True)]
    for column, pivot in enumerate(rows):
        pivot[:] = [number / pivot[column] for number in pivot]
        for row in rows:
            if row is not pivot:
                factor = row[column]
                row[:] = [ours - factor * theirs for ours, theirs in zip(row, pivot, strict=True)]
    return [row[-1] for row in rows]


def dot(one: list[float], other: list[float]) -> float:
    return sum(map(float.__mul__, one, other))


def regression(prompts: list[Prompt], names: list[str]) -> Weights:
    """Fits a logistic regression by Newton's method."""
    examples = [note for prompt in prompts for note in prompt.notes]
    rows = [[features[name] for name in names] for features, _ in examples]
    columns = [list(column) for column in zip(*rows, strict=True)]
    weights = [0.0] * len(names)
    for _ in range(8):
        chances = [0.5 + 0.5 * math.tanh(dot(row, weights) / 2) for row in rows]
        errors = [label - chance for (_, label), chance in zip(examples, chances, strict=True)]
        spreads = [chance * (1 - chance) for chance in chances]
        slopes, curvature = [], []
        for place, column in enumerate(columns):
            pull = SHRINKAGE / 10 if names[place] in ("base", *OF_MEANING) else SHRINKAGE
            slopes.append(dot(column, errors) - pull * weights[place])
            spread_column = list(map(float.__mul__, column, spreads))
            curvature.append([dot(spread_column, other) for other in columns])
            curvature[place][place] += pull
        weights = list(map(float.__add__, weights, solve(curvature, slopes)))
    return dict(zip(names, weights, strict=True))


def odds(features: Weights, weights: Weights) -> float:
    return sum(weight * features[name] for name, weight in weights.items())


def bar(prompts: list[Prompt], weights: Weights, vault: str, bothered: float) -> float:
    """Returns the odds that this share of the prompts which need no note reach in such a vault."""
    best = [
        max((odds(features, weights) for features, _ in prompt.notes), default=-99.0)
        for prompt in prompts
        if prompt.vault == vault and prompt.has_cues and not prompt.needs_note
    ]
    return sorted(best, reverse=True)[int(bothered * len(best))]


def fit(prompts: list[Prompt], names: list[str]) -> Weights:
    """Fits the weights, and moves `base` and `few` so that the bar is at 0."""
    weights = regression(prompts, names)
    bothered = BOTHERED_WITH_MEANING if "cosine" in names else BOTHERED_BY_WORDS
    weights["base"] -= bar(prompts, weights, "own", bothered)
    weights["few"] -= bar(prompts, weights, "small", BOTHERED_IF_FEW)
    return weights


def is_given(prompt: Prompt, by_words: Weights, with_meaning: Weights | None) -> bool:
    """Whether a prompt gets a relevant note or, if it needs none, any note."""
    for features, is_relevant in prompt.notes:
        estimate = odds(features, by_words)
        if with_meaning:
            estimate = max(odds(features, with_meaning), estimate - BEYOND_DOUBT)
        if estimate >= 0 and (is_relevant or not prompt.needs_note):
            return True
    return False


def report(title: str, outcomes: list[tuple[Prompt, bool]]) -> None:
    print(f"{title}: vault, helped and bothered in percent")
    for has_cues in (True, False):
        for vault in ("own", "small", "large", "foreign"):
            figures = []
            for needs_note in (True, False):
                wanted = (vault, has_cues, needs_note)
                given = [
                    it
                    for one, it in outcomes
                    if (one.vault, one.has_cues, one.needs_note) == wanted
                ]
                figures.append(f"{100 * sum(given) / len(given):5.1f}" if given else "    -")
            print(f"  {vault:8}{'' if has_cues else 'no cues':8}", *figures)


def as_rust(name: str, comment: str, weights: Weights, names: list[str]) -> str:
    fields = "".join(f"    {field}: {weights.get(field, 0.0):.3f},\n" for field in names)
    return f"/// {comment}\npub const {name}: Features = Features {{\n{fields}}};\n"


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folders = [Path(name) for name in sys.argv[2:]] or [HERE / "projects", HERE / "prompts"]
    by_words = measure(sys.argv[1], folders, "keyword")
    with_meaning = measure(sys.argv[1], folders, "hybrid")
    if not any(features["cosine"] for prompt in with_meaning for features, _ in prompt.notes):
        sys.exit("no model is installed; run `mam model install`")
    names = list(next(prompt for prompt in by_words if prompt.notes).notes[0][0])
    word_names = [name for name in names if name not in OF_MEANING]

    word_outcomes, meaning_outcomes = [], []
    for project in sorted({prompt.project for prompt in by_words}):
        words = fit([prompt for prompt in by_words if prompt.project != project], word_names)
        meaning = fit([prompt for prompt in with_meaning if prompt.project != project], names)
        word_outcomes += [
            (it, is_given(it, words, None)) for it in by_words if it.project == project
        ]
        meaning_outcomes += [
            (it, is_given(it, words, meaning)) for it in with_meaning if it.project == project
        ]
    report("By words", word_outcomes)
    report("With the model", meaning_outcomes)

    parts = [
        "//! The gate's weights. `tests/recall/fit_gate.py` writes this file.\n",
        "use super::Features;\n",
        as_rust("BY_WORDS", "For a note that has no vector.", fit(by_words, word_names), names),
        as_rust("WITH_MEANING", "For a note that has one.", fit(with_meaning, names), names),
    ]
    WEIGHTS_FILE.write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
