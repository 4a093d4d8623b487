/** The value, or whether the text is empty, truncated or malformed. */
export function readJsonText(text: string): { value: unknown } | { problem: string } {
  const json = text.replace(/^\uFEFF/, '').trimEnd();
  if (!json) return { problem: 'it is empty' };
  try {
    return { value: JSON.parse(json) };
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = Number(/ at position (\d+)/.exec(message)?.[1] ?? Number.NaN);
    if (message.startsWith('Unexpected end') || position >= json.length) {
      return { problem: 'it is truncated: the JSON breaks off before its end' };
    }
    const line = position >= 0 ? ` (line ${json.slice(0, position).split('\n').length})` : '';
    return {
      problem: `it is malformed JSON: ${message.replace(/ (?:in JSON )?at position.*/s, '').replace(/\s+/g, ' ')}${line}`,
    };
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
