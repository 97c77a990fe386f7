"""One memory for all your coding agents: a client that drives the `mam` program.

memory = Memory(project="shop")
note = memory.add("Queues run on Postgres", type="decision")
memory.confirm(note["id"])
print(memory.context("add a background job"))
"""

from importlib.metadata import PackageNotFoundError, version

from .client import Guard, Hit, MamError, Memory, Saved

__all__ = ["Guard", "Hit", "MamError", "Memory", "Saved"]

try:
    __version__: str = version("multi-agent-memory")
except PackageNotFoundError:
    __version__ = "unknown"
