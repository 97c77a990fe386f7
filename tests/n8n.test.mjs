// Runs the code of the n8n workflow on Slack's messages: `node --test tests/n8n.test.mjs`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const workflow = JSON.parse(
  readFileSync(new URL("../adapters/n8n-slack.json", import.meta.url), "utf8"),
);
const code = workflow.nodes.find((node) => node.type === "n8n-nodes-base.code").parameters.jsCode;

/**
 * The request bodies that the workflow makes of these events.
 * @param {...object} events
 * @returns {{text: string}[]}
 */
function notes(...events) {
  const items = new Function("$input", code)({ all: () => events.map((json) => ({ json })) });
  return items.map((item) => item.json);
}

test("a mention becomes a note without Slack's markup", () => {
  const text =
    '<@U1>: ask <@U2> in <#C3|ops>; "a" &lt;b&gt; &amp;amp; ' +
    '<https://example.com/?a=1&amp;b=2|docs>';
  assert.deepEqual(notes({ text, channel: "C1", ts: "1.2" }), [
    {
      text: 'ask @U2 in #ops; "a" <b> &amp; [docs](https://example.com/?a=1&b=2)',
      tags: ["slack"],
      source_session: "slack:C1:1.2",
    },
  ]);
});

test("bots and empty mentions make no note", () => {
  assert.deepEqual(notes({ text: "<@U1> hello", bot_id: "B1" }, { text: "<@U1> " }, {}), []);
});
