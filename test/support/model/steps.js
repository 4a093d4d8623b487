// One step is one response of the scripted model, in terms that suit every agent. Any step also takes `delayMs`
// (time spent thinking first) and `usage` (to override some of USAGE): `{ ...say('Hello'), delayMs: 500 }`.

/** What every response bills. Only the Anthropic API has cache writes. */
export const USAGE = { input: 1000, cacheRead: 20_000, cacheWrite: 3000, output: 500 };

export const say = (text) => ({ text });
/** Through the tool for it where the agent offers one, and otherwise as text. */
export const verdict = (pass, reason = 'The fix is real.', place = {}) => ({ verdict: { pass, reason, ...place } });

// Paths are relative to the agent's folder. `from` is one or more whole lines.
export const read = (path) => ({ action: { kind: 'read', path } });
export const edit = (path, from, to) => ({ action: { kind: 'edit', path, from, to } });
export const create = (path, content) => ({ action: { kind: 'create', path, content } });
/** `outsideSandbox` matters to Codex alone, which runs anything inside its sandbox. */
export const shell = (command, { outsideSandbox } = {}) => ({ action: { kind: 'shell', command, outsideSandbox } });
/** A tool by the name that one agent has for it. */
export const tool = (name, input) => ({ action: { kind: 'tool', name, input } });

/** An HTTP error. */
export const fail = (status, { headers, body } = {}) => ({ status, headers, body });
export const rateLimit = (retryAfterSeconds) => fail(429, { headers: { 'retry-after': String(retryAfterSeconds) } });
/** The request is accepted and never answered. */
export const hang = () => ({ hang: true });
