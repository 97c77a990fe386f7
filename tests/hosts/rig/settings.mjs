import { existsSync, readFileSync, writeFileSync } from "node:fs";

/** Puts settings for which a host has no flags into its JSON file, beside the installer's. */
export function addSettings(file, settings) {
  const present = existsSync(file) ? JSON.parse(readFileSync(file)) : {};
  writeFileSync(file, JSON.stringify({ ...present, ...settings }));
}
