"""The Python client against the real program: the installed package's, or the one in $MAM."""

import os
import tempfile
import unittest
from unittest import mock

from multi_agent_memory import MamError, Memory


class ClientTest(unittest.TestCase):
    def setUp(self) -> None:
        self.program = os.environ.get("MAM")
        home = tempfile.TemporaryDirectory()
        variables = {"HOME": home.name, "USERPROFILE": home.name}
        environment = mock.patch.dict(os.environ, variables, clear=True)
        environment.start()
        self.addCleanup(home.cleanup)
        self.addCleanup(environment.stop)
        self.memory = Memory(project="shop", cwd=home.name, program=self.program)

    def test_a_note_is_memory_from_its_confirmation_until_it_is_forgotten(self) -> None:
        note = self.memory.add("队列 run on Postgres", type="decision", cues=["background job"])
        self.assertEqual((note["status"], self.memory.search("postgres")), ("candidate", []))
        self.assertEqual(self.memory.confirm(note["id"])["status"], "active")
        self.assertEqual([hit["project"] for hit in self.memory.search("队列")], ["shop"])
        self.assertIn("队列 run on Postgres", self.memory.context("add a background job"))
        self.assertIn("Postgres", self.memory.context())
        self.assertNotIn("Postgres", Memory(project="bank", program=self.program).context())
        self.assertEqual(self.memory.forget(note["id"])["status"], "deprecated")
        self.assertEqual(self.memory.search("postgres"), [])

    def test_triggers_and_a_guard_are_stored_whole(self) -> None:
        note = self.memory.add(
            "Never edit generated code",
            paths=["gen/**/*.{ts,js}"],
            commands="cut -d, -f1",
            errors=["--strict: expected a, found b"],
            guard="once",
        )
        confirmed = self.memory.confirm(note["id"])
        for stored in (note, confirmed, self.memory.search("generated")[0]):
            self.assertEqual(stored["paths"], ["gen/**/*.{ts,js}"])
            self.assertEqual(stored["commands"], ["cut -d, -f1"])
            self.assertEqual(stored["errors"], ["--strict: expected a, found b"])
            self.assertEqual(stored["guard"], "once")

    def test_a_file_a_command_and_an_error_each_bring_their_note(self) -> None:
        for note in (
            self.memory.add("Keep every step reversible", paths=["migrations/**"]),
            self.memory.add("Run the linter first", commands=["git push"]),
            self.memory.add("Raise the ulimit", errors=["too many open files"]),
        ):
            self.memory.confirm(note["id"])
        contexts = {
            "reversible": self.memory.context("go on", paths=["migrations/1.sql"]),
            "linter": self.memory.context("go on", commands=["cd app && git push"]),
            "ulimit": self.memory.context("go on", errors=["EMFILE: Too many open files"]),
        }
        for expected, context in contexts.items():
            self.assertEqual([word for word in contexts if word in context], [expected])

    def test_a_bad_glob_or_a_guard_on_nothing_is_refused(self) -> None:
        self.assertRaisesRegex(MamError, "glob", self.memory.add, "A rule", paths=["src/{a"])
        self.assertRaisesRegex(MamError, "guard", self.memory.add, "A rule", guard="always")

    def test_text_is_never_a_flag(self) -> None:
        note = self.memory.add("--force is banned", title="--help", tags="--json")
        self.assertEqual(self.memory.search("--include-candidates"), [])
        self.memory.confirm(note["id"])
        self.assertEqual([hit["title"] for hit in self.memory.search("--force")], ["--help"])
        self.assertRaisesRegex(MamError, "not found: --last", self.memory.confirm, "--last")

    def test_a_refusal_has_its_cause_and_hint(self) -> None:
        self.assertRaisesRegex(MamError, "(?s)empty.*hint:", self.memory.add, " ")
        self.assertRaisesRegex(MamError, "cannot run", Memory(program="/none").context)
        self.assertRaisesRegex(MamError, "cannot run", self.memory.search, "a\0b")
