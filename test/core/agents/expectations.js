/**
 * What the contract suite holds each CLI to. The support table in docs/agents.md is printed from this.
 *
 * `usd` and `tokens` are those of one scripted response on the CLI's model in the tests: 1,000 fresh input tokens,
 * 20,000 read from the cache and 500 of output, and on the Anthropic API 3,000 written to the cache.
 */
export const EXPECTATIONS = [
  {
    name: 'claude',
    title: 'Claude Code',
    version: '2.1.361',
    usd: 0.033,
    tokens: 24_500,
    basis: 'reported',
    holdsRequest: true,
    sandbox: 'registries',
    knowsReset: true,
    checkerModel: 'haiku',
    checkerReads: [],
  },
  {
    name: 'codex',
    title: 'Codex',
    version: '0.182.0',
    usd: 0.055,
    tokens: 21_500,
    basis: 'estimated',
    sandboxed: true,
    sandbox: 'offline',
    checkerReads: [],
  },
  {
    name: 'opencode',
    title: 'opencode',
    version: '1.19.6',
    usd: 0.02775,
    tokens: 24_500,
    basis: 'reported',
    checkerReads: ['lib/AGENTS.md'],
  },
  {
    name: 'gemini',
    title: 'Gemini CLI',
    version: '0.72.0',
    usd: 0.00825,
    tokens: 21_500,
    basis: 'estimated',
    checkerModel: 'flash',
    checkerReads: ['GEMINI.md', 'lib/GEMINI.md'],
  },
  {
    name: 'copilot',
    title: 'Copilot CLI',
    version: '1.0.102',
    usd: 0.016,
    tokens: 21_500,
    basis: 'estimated',
    checkerReads: [],
  },
];

const code = (text) => `\`${text}\``;

const ROWS = {
  '`agent`': ({ name }) => code(name),
  'Version tested': ({ version }) => version,
  Spend: ({ basis }) => basis,
  'A request that would not fit': ({ holdsRequest }) => (holdsRequest ? 'is never sent' : 'is broken off'),
  'Its sandbox, under `project`': ({ sandbox }) =>
    ({ registries: 'reaches the registries', offline: 'has no network' })[sandbox] ?? 'is not used',
  'Another command, under `least`': ({ sandboxed }) => (sandboxed ? 'runs in its sandbox' : 'is denied'),
  'Reset time of a 429': ({ knowsReset }) => (knowsReset ? 'known' : 'unknown'),
  'Default checker model': ({ checkerModel }) => (checkerModel ? code(checkerModel) : 'its own default'),
  'Instruction files that its checker still reads': ({ checkerReads }) => checkerReads.map(code).join(', ') || 'none',
};

/** The same for agents that are driven through the Agent Client Protocol. */
export const ACP_EXPECTATIONS = [
  {
    name: 'qwen',
    title: 'Qwen Code',
    acp: 'qwen',
    version: '0.35.1',
    usd: 0.016,
    basis: 'estimated',
    tokens: 21_500,
    isLive: true,
    readsLogs: true,
  },
  {
    name: 'gemini',
    title: 'Gemini CLI',
    acp: 'gemini --acp',
    version: '0.72.0',
    usd: 0.055,
    basis: 'estimated',
    tokens: 21_500,
  },
  {
    name: 'opencode',
    title: 'opencode',
    acp: 'opencode acp',
    version: '1.19.6',
    usd: 0.02775,
    basis: 'reported',
    readsLogs: true,
  },
];

const ACP_ROWS = {
  '`acp`': ({ acp }) => code(acp),
  'Version tested': ({ version }) => version,
  Spend: ({ basis, isLive }) => `${basis}, ${isLive ? 'after each response' : 'when the turn ends'}`,
  Tokens: ({ tokens }) => (tokens ? 'counted' : 'unknown'),
  'The cost cap inside a turn': ({ isLive }) => (isLive ? 'holds' : 'goes by an estimate'),
  "The run's full logs": ({ readsLogs }) => (readsLogs ? 'can be read' : 'cannot be read'),
};

/**
 * The same for agents whose own conversations can be guarded. `flags` start one as a person would, and `home` is the
 * variable that names its settings. An agent without them cannot be run in the tests.
 */
export const HOOK_EXPECTATIONS = [
  {
    name: 'claude',
    title: 'Claude Code',
    mostSendBacks: 8,
    flags: ['-p', '--allowedTools', 'Bash', '--'],
    home: 'CLAUDE_CONFIG_DIR',
  },
  { name: 'codex', title: 'Codex', flags: ['exec', '--sandbox', 'danger-full-access'], home: 'CODEX_HOME' },
  { name: 'gemini', title: 'Gemini CLI', flags: ['--yolo', '--skip-trust', '-p'], home: 'GEMINI_CLI_HOME' },
  { name: 'copilot', title: 'Copilot CLI', mostSendBacks: 8, flags: ['--allow-all', '-p'], home: 'COPILOT_HOME' },
  { name: 'vscode', title: "VS Code's chat", mostSendBacks: 8, usesHookOf: 'copilot' },
  { name: 'cursor', title: 'Cursor' },
];

const HOOK_ROWS = {
  '`--agent`': ({ name }) => code(name),
  'Most send-backs': ({ mostSendBacks }) => mostSendBacks ?? 'no limit',
  'Support rests on': ({ flags }) => (flags ? 'the real CLI' : 'its documentation alone'),
};

export const hookTable = () => table(HOOK_EXPECTATIONS, HOOK_ROWS);
export const supportTable = () => table(EXPECTATIONS, ROWS);
export const acpTable = () => table(ACP_EXPECTATIONS, ACP_ROWS);

function table(agents, cells) {
  const row = (label, cell) => `| ${[label, ...agents.map(cell)].join(' | ')} |`;
  const rows = Object.entries(cells).map(([label, cell]) => row(label, cell));
  return [row('', ({ title }) => title), row('---', () => '---'), ...rows].join('\n');
}
