const ERRORS = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** Anthropic's Messages API. */
export const anthropic = {
  serves: (path) => path.endsWith('/messages'),
  offered: (body) => (body.tools ?? []).map((tool) => tool.name),
  error: (status, message) => ({ type: 'error', error: { type: ERRORS[status] ?? 'api_error', message } }),

  respond({ id, model, text, calls, usage }, { body }, out) {
    const blocks = calls.map(({ name, input }, index) => ({
      type: 'tool_use',
      id: `toolu_${id}${index}`,
      name,
      input,
    }));
    if (text) blocks.unshift({ type: 'text', text });
    const billed = {
      input_tokens: usage.input,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: usage.output,
    };
    const ending = { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model };
    if (!body.stream) return out.json({ ...message, ...ending, content: blocks, usage: billed });

    // As on the real API, the output count at the start is a placeholder.
    out.event('message_start', { message: { ...message, content: [], usage: { ...billed, output_tokens: 1 } } });
    for (const [index, block] of blocks.entries()) {
      const [empty, delta] =
        block.type === 'text'
          ? [{ text: '' }, { type: 'text_delta', text: block.text }]
          : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
      out.event('content_block_start', { index, content_block: { ...block, ...empty } });
      out.event('content_block_delta', { index, delta });
      out.event('content_block_stop', { index });
    }
    out.event('message_delta', { delta: ending, usage: billed });
    out.event('message_stop', {});
  },
};
