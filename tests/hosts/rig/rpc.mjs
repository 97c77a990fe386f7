// JSON-RPC with a host, and the Agent Client Protocol on top of it.

/** Returns a function that calls the host. `answer` replies to what the host asks in turn. */
export function jsonRpc(host, answer) {
  host.onMessage(({ id, method, params }) => {
    if (id === undefined || !method) return;
    const result = answer(method, params);
    const error = { code: -32601, message: `no method ${method}` };
    host.send({ jsonrpc: "2.0", id, ...(result ? { result } : { error }) });
  });
  let calls = 0;
  return async (method, params) => {
    const id = ++calls;
    host.send({ jsonrpc: "2.0", id, method, params });
    const { result, error } = await host.next((reply) => reply.id === id && !reply.method);
    if (error) throw new Error(`${method} failed: ${JSON.stringify(error)}`);
    return result;
  };
}

/** A driver's `converse` for a host that speaks the Agent Client Protocol. */
export async function converseOverAcp(host, { project, refuse }) {
  const call = jsonRpc(host, (method, params) => {
    if (method !== "session/request_permission") return undefined;
    const choice = refuse(params.toolCall) ? "reject_once" : "allow_once";
    const { optionId } = params.options.find(({ kind }) => kind === choice);
    return { outcome: { outcome: "selected", optionId } };
  });
  await call("initialize", { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await call("session/new", { cwd: project, mcpServers: [] });
  const say = (text) => call("session/prompt", { sessionId, prompt: [{ type: "text", text }] });
  return { say, compact: () => say("/compact") };
}
