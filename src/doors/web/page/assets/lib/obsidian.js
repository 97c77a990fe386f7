// Addresses that Obsidian opens, in the form `obsidian://open?path=` that its manual gives.

/**
 * @param {string} file An absolute path.
 * @param {string} [anchor] A heading, or `^` and a block's id.
 */
export const inObsidian = (file, anchor) =>
  `obsidian://open?path=${encodeURIComponent(anchor ? `${file}#${anchor}` : file)}`;
