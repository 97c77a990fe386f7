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
