// Takes a note through its life with the official TypeScript client.
//
// Usage: cycle.mjs legacy|auto [URL TOKEN_FILE]. Without a URL it starts `$MAM mcp`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [era, url, tokenFile] = process.argv.slice(2);
const place = url ? { project: "shop" } : {};

function transport() {
  if (!url) return new StdioClientTransport({ command: process.env.MAM, args: ["mcp"] });
  const headers = { Authorization: `Bearer ${readFileSync(tokenFile, "utf8").trim()}` };
  return new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } });
}

/** Has the project `shop` open, and answers each question as `agrees` says. */
const person = { agrees: false, questions: [] };
const client = new Client(
  { name: "cycle", version: "1" },
  { capabilities: { elicitation: { form: {} }, roots: {} }, versionNegotiation: { mode: era } },
);
client.setRequestHandler("roots/list", () => ({ roots: [{ uri: pathToFileURL("shop").href }] }));
client.setRequestHandler("elicitation/create", ({ params }) => {
  person.questions.push(params.message);
  return person.agrees ? { action: "accept", content: { confirm: true } } : { action: "decline" };
});

/** @type {(tool: string, args: object) => ReturnType<Client["callTool"]>} */
const attempt = (tool, args) =>
  client.callTool({ name: `memory_${tool}`, arguments: { ...args, ...place } });

/**
 * @param {string} tool
 * @param {object} args
 */
async function call(tool, args) {
  const result = await attempt(tool, args);
  assert.ok(!result.isError, JSON.stringify(result));
  return result.structuredContent;
}

async function found() {
  return (await call("search", { query: "deploy" })).results.map(({ excerpt }) => excerpt);
}

await client.connect(transport());
const version = client.getNegotiatedProtocolVersion();
assert.equal(version >= "2026-07-28", era === "auto");
assert.match(client.getInstructions(), /memory_propose/);
assert.ok((await client.listTools()).tools.some(({ name }) => name === "memory_update"));

const first = (await call("propose", { text: "Deploy on Tuesdays.", type: "decision" })).id;
assert.ok((await attempt("confirm", { id: first })).isError);
assert.match(person.questions[0], /Deploy on Tuesdays/);
assert.deepEqual(await found(), []);

person.agrees = true;
await call("confirm", { id: first });
assert.deepEqual(await found(), ["Deploy on Tuesdays."]);

const { project, revision } = await call("read", { id: first });
assert.equal(project, "shop");
const patch = { id: first, old_text: "Tuesdays", new_text: "Mondays" };
assert.ok((await attempt("update", { ...patch, revision: "0".repeat(16) })).isError);
const second = (await call("update", { ...patch, revision })).id;
assert.deepEqual(await found(), ["Deploy on Tuesdays."]);
await call("confirm", { id: second });
assert.deepEqual(await found(), ["Deploy on Mondays."]);

const brief = await client.readResource({ uri: `memory://brief${url ? "?project=shop" : ""}` });
assert.match(brief.contents[0].text, /Deploy on Mondays/);
assert.ok((await client.getPrompt({ name: "review" })).messages.length > 0);

await call("forget", { id: second });
assert.deepEqual(await found(), []);

await client.close();
console.log(`ok: TypeScript over ${url ? "HTTP" : "stdio"}, protocol ${version}`);
