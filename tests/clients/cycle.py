"""Takes a note through its life with the official Python client.

Usage: cycle.py legacy|auto [URL TOKEN_FILE]. Without a URL it starts `$MAM mcp`.
"""

import asyncio
import os
import sys
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client


class Person:
    """Has the project `shop` open, and answers each question as `agrees` says."""

    def __init__(self) -> None:
        self.agrees = False
        self.questions: list[str] = []

    async def answer(
        self, context: object, params: types.ElicitRequestParams
    ) -> types.ElicitResult:
        self.questions.append(params.message)
        if self.agrees:
            return types.ElicitResult(action="accept", content={"confirm": True})
        return types.ElicitResult(action="decline")

    async def roots(self, context: object) -> types.ListRootsResult:
        uri = Path("shop").resolve().as_uri()
        return types.ListRootsResult.model_validate({"roots": [{"uri": uri}]})


async def cycle(client: Client, person: Person, place: dict[str, str]) -> None:
    async def call(tool: str, **arguments: object) -> dict[str, Any]:
        result = await client.call_tool(f"memory_{tool}", arguments | place)
        assert not result.is_error, result
        return dict(result.structured_content)

    async def is_refused(tool: str, **arguments: object) -> bool:
        return bool((await client.call_tool(f"memory_{tool}", arguments | place)).is_error)

    async def found() -> list[str]:
        return [hit["excerpt"] for hit in (await call("search", query="deploy"))["results"]]

    assert "memory_propose" in (client.instructions or "")
    assert "memory_update" in [tool.name for tool in (await client.list_tools()).tools]
    first = (await call("propose", text="Deploy on Tuesdays.", type="decision"))["id"]
    assert await is_refused("confirm", id=first)
    assert "Deploy on Tuesdays." in person.questions[0]
    assert await found() == []

    person.agrees = True
    await call("confirm", id=first)
    assert await found() == ["Deploy on Tuesdays."]

    note = await call("read", id=first)
    assert note["project"] == "shop"
    patch = {"id": first, "old_text": "Tuesdays", "new_text": "Mondays"}
    assert await is_refused("update", revision="0" * 16, **patch)
    second = (await call("update", revision=note["revision"], **patch))["id"]
    assert await found() == ["Deploy on Tuesdays."]
    await call("confirm", id=second)
    assert await found() == ["Deploy on Mondays."]

    brief = await client.read_resource("memory://brief" + ("?project=shop" if place else ""))
    assert "Deploy on Mondays." in brief.model_dump_json()
    assert (await client.get_prompt("review")).messages

    await call("forget", id=second)
    assert await found() == []


async def main(era: str, url: str = "", token_file: str = "") -> None:
    person = Person()
    token = Path(token_file).read_text().strip() if url else "none"
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
        Client(
            streamable_http_client(url, http_client=http)
            if url
            else StdioServerParameters(command=os.environ["MAM"], args=["mcp"]),
            mode=era,
            elicitation_callback=person.answer,
            list_roots_callback=person.roots,
        ) as client,
    ):
        assert (client.protocol_version >= "2026-07-28") == (era == "auto")
        await cycle(client, person, {"project": "shop"} if url else {})
        print(f"ok: Python over {'HTTP' if url else 'stdio'}, protocol {client.protocol_version}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
