// Makes the README's picture. Usage: node tests/browser/screenshot.mjs MAM docs/notebook.png

import process from "node:process";
import { Home, launch } from "./notebook.mjs";
import { notes, waiting } from "./sample.mjs";

const [program = "target/release/mam", path = "docs/notebook.png"] = process.argv.slice(2);
const [home, browser] = [new Home(program), await launch()];
try {
  notes(home);
  waiting(home);
  const page = await browser.newPage({
    viewport: { width: 1320, height: 800 },
    deviceScaleFactor: 1.5,
  });
  await page.goto(home.link());
  await page.locator(".ties").waitFor();
  await page.locator(".count.urgent").waitFor();
  await page.screenshot({ path });
} finally {
  await browser.close();
  home.remove();
}
