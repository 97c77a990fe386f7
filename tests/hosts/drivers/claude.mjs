import { installed } from "../rig/packages.mjs";

export const claude = {
  agent: "claude",

  prepare: ({ url }) => ({
    command: [installed(".", `@anthropic-ai/claude-code-linux-${process.arch}/claude`)],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }),

  once: (prompt) => ["-p", prompt],

  open: [
    "-p",
    "--verbose",
    "--input-format=stream-json",
    "--output-format=stream-json",
    "--permission-prompt-tool=stdio",
  ],

  converse(host, { refuse, fill }) {
    const answers = {
      elicitation: fill,
      can_use_tool: ({ input }) =>
        refuse(input)
          ? { behavior: "deny", message: "No." }
          : { behavior: "allow", updatedInput: input },
    };
    host.onMessage(({ request, request_id }) => {
      const response = answers[request?.subtype]?.(request);
      if (!response) return;
      host.send({
        type: "control_response",
        response: { subtype: "success", request_id, response },
      });
    });
    const say = (content) => {
      host.send({ type: "user", message: { role: "user", content } });
      return host.next(({ type }) => type === "result");
    };
    return { say, compact: () => say("/compact") };
  },

  compacts: true,

  read: (file_path) => ({ name: "Read", args: { file_path } }),
  edit: (file_path, old_string, new_string) => ({
    name: "Edit",
    args: { file_path, old_string, new_string },
  }),
  write: (file_path, content) => ({ name: "Write", args: { file_path, content } }),

  // The model sees only the tools' names until it asks for one.
  mcp: (tool, args) => [
    { name: "ToolSearch", args: { query: `select:mcp__mam__${tool}`, max_results: 1 } },
    { name: `mcp__mam__${tool}`, args },
  ],

  elicits: true,

  delegate: (prompt) => ({
    name: "Agent",
    args: { subagent_type: "general-purpose", description: "Help", prompt },
  }),
};
