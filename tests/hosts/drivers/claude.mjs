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

  converse(host, { refuse }) {
    host.onMessage(({ request, request_id }) => {
      if (request?.subtype !== "can_use_tool") return;
      refuse(request.input);
      const response = { behavior: "deny", message: "No." };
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

  mcp: (tool, args) => ({ name: `mcp__mam__${tool}`, args }),

  delegate: (prompt) => ({
    name: "Agent",
    args: { subagent_type: "general-purpose", description: "Help", prompt },
  }),
};
