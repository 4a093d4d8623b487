const ERRORS = { 400: 'INVALID_ARGUMENT', 401: 'UNAUTHENTICATED', 429: 'RESOURCE_EXHAUSTED', 503: 'UNAVAILABLE' };

/** Google's Gemini API. */
export const gemini = {
  serves: (path) => /:(streamG|g)enerateContent$/.test(path),
  offered: (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
  error: (status, message) => ({ error: { code: status, status: ERRORS[status] ?? 'INTERNAL', message } }),

  respond({ id, model, text, calls, usage }, { path }, out) {
    const parts = calls.map(({ name, input }) => ({ functionCall: { name, args: input }, thoughtSignature: 'c2ln' }));
    if (text) parts.unshift({ text });
    // This API counts thinking apart from the rest of the output.
    const thoughts = Math.floor(usage.output / 5);
    const response = {
      responseId: id,
      modelVersion: model,
      candidates: [{ index: 0, finishReason: 'STOP', content: { role: 'model', parts } }],
      usageMetadata: {
        promptTokenCount: usage.input + usage.cacheRead,
        cachedContentTokenCount: usage.cacheRead,
        candidatesTokenCount: usage.output - thoughts,
        thoughtsTokenCount: thoughts,
        totalTokenCount: usage.input + usage.cacheRead + usage.output,
      },
    };
    if (path.includes(':stream')) out.data(response);
    else out.json(response);
  },
};
