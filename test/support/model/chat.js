/** OpenAI's Chat Completions API. */
export const chat = {
  serves: (path) => path.endsWith('/chat/completions'),
  offered: (body) => (body.tools ?? []).map((tool) => tool.function?.name),
  error: (status, message) => ({ error: { type: 'error', code: String(status), message } }),

  respond({ id, model, text, calls, usage }, { body }, out) {
    const toolCalls = calls.map(({ name, input }, index) => ({
      index,
      id: `call_${id}${index}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
    const message = { role: 'assistant', content: text ?? null, ...(calls.length > 0 && { tool_calls: toolCalls }) };
    const ending = { index: 0, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop' };
    const billed = {
      prompt_tokens: usage.input + usage.cacheRead,
      prompt_tokens_details: { cached_tokens: usage.cacheRead },
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.cacheRead + usage.output,
    };
    const completion = { id: `chat_${id}`, object: 'chat.completion', created: 1, model };
    if (!body.stream) return out.json({ ...completion, choices: [{ ...ending, message }], usage: billed });

    const chunk = { ...completion, object: 'chat.completion.chunk' };
    out.data({ ...chunk, choices: [{ index: 0, delta: message }] });
    out.data({ ...chunk, choices: [{ ...ending, delta: {} }], usage: billed });
    out.data('[DONE]');
  },
};
