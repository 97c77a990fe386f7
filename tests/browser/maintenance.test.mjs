// The plan of `tidy`, and the language model's buttons.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { assertUsable, click, scenario, sees } from "./session.mjs";

/** @param {import("./notebook.mjs").Home} home */
function untidy(home) {
  home.write("30-learnings/freeze.md", "---\nexpires: 2020-06-01\n---\nCode freeze\n");
  home.write("30-learnings/one.md", "Use pnpm to install packages\n");
  home.write("30-learnings/two.md", "use pnpm to install packages.\n");
  const kafka = [
    "Kafka consumers commit offsets by hand",
    "Kafka partitions cap the consumers",
    "Reset Kafka offsets only when idle",
    "Kafka partitions are keyed by tenant",
  ];
  kafka.forEach((text, number) => home.write(`30-learnings/kafka${number}.md`, text));
}

scenario(
  "ticked items are applied or declined, and no others",
  { vault: [untidy] },
  async ({ home, page, open }) => {
    await open("maintenance");
    await sees(page, "Topic: Kafka", ".topics");
    await sees(page, "In 180 days");
    await assertUsable(page);
    await page.getByLabel(/Expired/).check();
    await click(page, "Apply");
    await sees(page, "2 suggestions");
    assert.equal(home.show("freeze").status, "deprecated");
    await page.getByLabel(/Repeat/).check();
    await click(page, "Never ask again");
    await page.getByRole("heading", { name: "1 suggestion", exact: true }).waitFor();
    assert.deepEqual([home.show("one").status, home.show("two").status], ["active", "active"]);
    home.mam(["context", "kafka"]);
    await open("health");
    await sees(page, "Most used");
  },
);

scenario(
  "the language model is checked, and dreams a plan",
  { vault: [untidy] },
  async ({ home, page, open }) => {
    const content = JSON.stringify({ text: "Install packages with pnpm.", cues: ["streams"] });
    const model = createServer((_, response) =>
      response.end(JSON.stringify({ choices: [{ message: { content } }] })),
    );
    await new Promise((listening) => model.listen(0, "127.0.0.1", () => listening(null)));
    model.unref();
    const { port } = /** @type {import("node:net").AddressInfo} */ (model.address());
    home.mam(["config", "set", "llm_url", `http://127.0.0.1:${port}/v1`]);
    await open("settings");
    await page.getByLabel("Preset").selectOption("deepseek");
    await sees(page, /Preset/, ".toasts");
    await click(page, "Check");
    await sees(page, "deepseek-flash answers");
    await click(page, "Dream");
    await sees(page, "the model suggests streams");
  },
);
