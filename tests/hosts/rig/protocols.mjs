// How each provider's API says "here is my reply" or "run this tool". A `call` is
// `{ id, name, namespace }` with `args`, or with `code` for Codex's JavaScript tool.

const REPLY = "MOCK_REPLY";

const json = (value) => ({ type: "application/json", text: JSON.stringify(value) });

function stream(events) {
  const frame = (event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  return { type: "text/event-stream", text: events.map(frame).join("") };
}

function anthropic({ body, id, call }) {
  const block = call
    ? { type: "tool_use", id: call.id, name: call.name, input: call.args }
    : { type: "text", text: REPLY };
  const stop_reason = call ? "tool_use" : "end_turn";
  const usage = { input_tokens: 10, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, usage };
  if (!body.stream) return json({ ...message, content: [block], stop_reason });
  const empty = call ? { input: {} } : { text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) }
    : { type: "text_delta", text: REPLY };
  return stream([
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    { type: "content_block_start", index: 0, content_block: { ...block, ...empty } },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ]);
}

function responseItem(id, call) {
  if (!call) {
    const content = [{ type: "output_text", text: REPLY }];
    return { type: "message", id: `msg_${id}`, role: "assistant", content };
  }
  const tool = { call_id: call.id, name: call.name, namespace: call.namespace };
  return call.code
    ? { type: "custom_tool_call", id: `ctc_${id}`, ...tool, input: call.code }
    : { type: "function_call", id: `fc_${id}`, ...tool, arguments: JSON.stringify(call.args) };
}

function openAiResponses({ id, call }) {
  const usage = { input_tokens: 10, output_tokens: 1, total_tokens: 11 };
  return stream([
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", output_index: 0, item: responseItem(id, call) },
    { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ]);
}

function openAiChat({ body, id, call }) {
  const tool = call && { name: call.name, arguments: JSON.stringify(call.args) };
  const message = call
    ? {
        role: "assistant",
        tool_calls: [{ index: 0, id: call.id, type: "function", function: tool }],
      }
    : { role: "assistant", content: REPLY };
  const head = { id: `chat_${id}`, created: 1, model: body.model };
  const finish_reason = call ? "tool_calls" : "stop";
  const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 };
  if (!body.stream)
    return json({ ...head, choices: [{ index: 0, message, finish_reason }], usage });
  const { type, text } = stream([
    { ...head, choices: [{ index: 0, delta: message }] },
    { ...head, choices: [{ index: 0, delta: {}, finish_reason }], usage },
  ]);
  return { type, text: `${text}data: [DONE]\n\n` };
}

function gemini({ path, body, call }) {
  const text = body.generationConfig?.responseMimeType === "application/json" ? "{}" : REPLY;
  const part = call ? { functionCall: { name: call.name, args: call.args } } : { text };
  const answer = {
    candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 },
  };
  return path.includes(":stream") ? stream([answer]) : json(answer);
}

const ROUTES = [
  [/count_?tokens$/i, () => json({ input_tokens: 10, totalTokens: 10 })],
  [/\/messages$/, anthropic],
  [/\/responses$/, openAiResponses],
  [/\/chat\/completions$/, openAiChat],
  [/generateContent$/i, gemini],
];

/** The function that answers requests to this path, if any does. */
export function protocolFor(path) {
  return ROUTES.find(([pattern]) => pattern.test(path))?.[1];
}
