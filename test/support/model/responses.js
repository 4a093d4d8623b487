/** OpenAI's Responses API. */
export const responses = {
  serves: (path) => path.endsWith('/responses'),
  offered(body) {
    const declared = [body, ...[body.input].flat()].flatMap((part) => part?.tools ?? []);
    return declared.flatMap((tool) => tool.tools ?? [tool]).map((tool) => tool.name ?? tool.type);
  },
  error: (status, message) => ({ error: { type: 'error', code: String(status), message } }),

  respond({ id, model, text, calls, usage }, _request, out) {
    const output = calls.map(({ name, namespace, input, raw }, index) => ({
      id: `fc_${id}${index}`,
      call_id: `call_${id}${index}`,
      name,
      namespace,
      ...(raw ? { type: 'custom_tool_call', input: raw } : { type: 'function_call', arguments: JSON.stringify(input) }),
    }));
    if (text) {
      output.unshift({ type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] });
    }
    const billed = {
      input_tokens: usage.input + usage.cacheRead,
      input_tokens_details: { cached_tokens: usage.cacheRead },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: Math.floor(usage.output / 5) },
      total_tokens: usage.input + usage.cacheRead + usage.output,
    };
    const response = { id: `resp_${id}`, object: 'response', model };
    out.event('response.created', { response: { ...response, status: 'in_progress', output: [] } });
    for (const [index, item] of output.entries()) out.event('response.output_item.done', { output_index: index, item });
    out.event('response.completed', { response: { ...response, status: 'completed', output, usage: billed } });
  },
};
