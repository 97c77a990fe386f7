import { join } from "node:path";

/** A file of an npm package that the `test` script installed in a folder of its cache. */
export function installed(folder, path) {
  return join(process.env.MAM_HOSTS_DIR, folder, "node_modules", path);
}
