"""Each method is one run of `mam --json`, so every rule of the program holds here too."""

import json
import os
import subprocess
from collections.abc import Iterable
from importlib.metadata import PackageNotFoundError, files
from typing import Any, Literal, TypedDict

NoteType = Literal["preferences", "project", "decision", "learning"]
Scope = Literal["global", "project", "workspace", "user", "tenant"]
Guard = Literal["once", "always"]
StrPath = str | os.PathLike[str]


class _Triggers(TypedDict, total=False):
    """What brings a note to an agent as it acts. A key with no value is left out."""

    paths: list[str]
    commands: list[str]
    errors: list[str]
    guard: Guard


class Saved(_Triggers):
    """A note after a change. The program's other fields are there as well."""

    id: str
    status: str
    path: str


class _GuardState(TypedDict, total=False):
    """Why a guard stops nothing for now: it waits in review, or is lifted until that time."""

    unconfirmed_guard: Guard
    lifted_until: str


class Hit(Saved, _GuardState):
    """A search result."""

    title: str
    type: str
    scope: str
    project: str | None
    score: float
    excerpt: str


class MamError(Exception):
    """A refusal, with its cause and what to do about it."""


class Memory:
    """The memory as seen from `cwd`, or from `project`. By default it is that of this process."""

    def __init__(
        self,
        *,
        project: str | None = None,
        cwd: StrPath | None = None,
        config: StrPath | None = None,
        program: StrPath | None = None,
    ) -> None:
        settings = config and os.path.abspath(os.path.expanduser(config))
        self._start = [os.fspath(program or _installed_program()), *_flags(config=settings)]
        self._project = project
        self._cwd = cwd

    def add(
        self,
        text: str,
        *,
        type: NoteType | None = None,
        title: str | None = None,
        scope: Scope | None = None,
        tags: Iterable[str] = (),
        cues: Iterable[str] = (),
        supersedes: str | None = None,
        paths: Iterable[str] = (),
        commands: Iterable[str] = (),
        errors: Iterable[str] = (),
        guard: Guard | None = None,
    ) -> Saved:
        """Proposes a note, which no agent is given until it is confirmed.

        `paths` (globs), `commands` and `errors` bring the note when an agent meets them.
        With a `guard`, the note stops a matching edit or command.
        """
        flags = _flags(type=type, title=title, scope=scope, supersedes=supersedes, guard=guard)
        flags += _each("tag", tags) + _each("cue", cues)
        flags += _trigger_flags(paths, commands, errors)
        saved: Saved = self._run("propose", flags, "-", text)
        return saved

    def search(self, query: str, *, limit: int | None = None) -> list[Hit]:
        """The best active notes, best first."""
        hits: list[Hit] = self._run("search", _flags(limit=limit), query)["results"]
        return hits

    def context(
        self,
        query: str = "",
        *,
        budget: int | None = None,
        paths: Iterable[str] = (),
        commands: Iterable[str] = (),
        errors: Iterable[str] = (),
    ) -> str:
        """The text for an agent's prompt: the best matches or, with no query, the brief.

        `paths` (files), `commands` (shell lines) and `errors` (output) say what the agent is
        doing, and bring the notes whose triggers match.
        """
        flags = _flags(budget=budget) + _trigger_flags(paths, commands, errors)
        text: str = self._run("context", flags, query)["text"]
        return text

    def confirm(self, id: str) -> Saved:
        """Makes a candidate, or a forgotten note, active."""
        saved: Saved = self._run("confirm", [], id)["results"][0]
        return saved

    def forget(self, id: str) -> Saved:
        """Stops a note from being recalled. Its file stays."""
        saved: Saved = self._run("forget", [], id)["results"][0]
        return saved

    def _run(self, command: str, flags: list[str], argument: str, text: str = "") -> Any:  # noqa: ANN401
        scope = _flags(project=self._project)
        # After `--`, no text can be taken for a flag.
        words = [*self._start, command, "--json", *scope, *flags, "--", argument]
        try:
            done = subprocess.run(words, input=text.encode(), capture_output=True, cwd=self._cwd)
        except (OSError, ValueError) as cause:
            raise MamError(f"cannot run {words[0]} with these arguments: {cause}") from cause
        if done.returncode != 0:
            raise MamError(done.stderr.decode(errors="replace").strip().removeprefix("error: "))
        return json.loads(done.stdout)


def _flags(**values: object) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value is not None]


def _each(name: str, values: Iterable[str]) -> list[str]:
    return [f"--{name}={value}" for value in ([values] if isinstance(values, str) else values)]


def _trigger_flags(
    paths: Iterable[str], commands: Iterable[str], errors: Iterable[str]
) -> list[str]:
    return _each("path", paths) + _each("command", commands) + _each("error", errors)


def _installed_program() -> str:
    """The program that came in this package, which need not be on the PATH."""
    try:
        own = [
            file for file in files("multi-agent-memory") or [] if file.name in ("mam", "mam.exe")
        ]
    except PackageNotFoundError:
        own = []
    return str(own[0].locate()) if own else "mam"
