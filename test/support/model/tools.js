// Each agent's own tools for the actions of a step. An agent is recognised by the tools that it offers.

const claude = {
  offers: 'Read',
  writesWith: 'Edit',
  read: ({ path }) => [{ name: 'Read', input: { file_path: path } }],
  edit: ({ path, from, to }) => [{ name: 'Edit', input: { file_path: path, old_string: from, new_string: to } }],
  create: ({ path, content }) => [{ name: 'Write', input: { file_path: path, content } }],
  shell: ({ command }) => [{ name: 'Bash', input: { command } }],
};

const script = (call, argument) => [
  { name: 'exec', namespace: 'functions', raw: `text(await tools.${call}(${JSON.stringify(argument)}))` },
];
const patch = (...lines) => script('apply_patch', ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'));
const prefixed = (mark, text) => text.replace(/\n$/, '').replace(/^/gm, mark);
const codex = {
  offers: 'exec',
  read: ({ path }) => script('exec_command', { cmd: `cat '${path}'` }),
  edit: ({ path, from, to }) => patch(`*** Update File: ${path}`, '@@', prefixed('-', from), prefixed('+', to)),
  create: ({ path, content }) => patch(`*** Add File: ${path}`, prefixed('+', content)),
  shell({ command, outsideSandbox }) {
    const request = outsideSandbox && { sandbox_permissions: 'require_escalated', justification: 'It needs to.' };
    return script('exec_command', { cmd: command, login: false, ...request });
  },
};

const opencode = {
  offers: 'read',
  writesWith: 'edit',
  read: ({ path }) => [{ name: 'read', input: { filePath: path } }],
  edit: ({ path, from, to }) => [{ name: 'edit', input: { filePath: path, oldString: from, newString: to } }],
  create: ({ path, content }) => [{ name: 'write', input: { filePath: path, content } }],
  shell: ({ command }) => [{ name: 'bash', input: { command, description: 'Run it' } }],
};

const gemini = {
  offers: 'read_file',
  writesWith: 'replace',
  read: ({ path }) => [{ name: 'read_file', input: { file_path: path } }],
  edit: ({ path, from, to }) => [
    { name: 'replace', input: { file_path: path, instruction: 'Edit it', old_string: from, new_string: to } },
  ],
  create: ({ path, content }) => [{ name: 'write_file', input: { file_path: path, content } }],
  shell: ({ command }) => [{ name: 'run_shell_command', input: { command } }],
};

// Qwen Code has Gemini CLI's tools, but for the name of one.
const qwen = {
  ...gemini,
  writesWith: 'edit',
  edit: ({ path, from, to }) => [{ name: 'edit', input: { file_path: path, old_string: from, new_string: to } }],
};

const copilot = {
  offers: 'view',
  writesWith: 'edit',
  read: ({ path }) => [{ name: 'view', input: { path } }],
  edit: ({ path, from, to }) => [{ name: 'edit', input: { path, old_str: from, new_str: to } }],
  create: ({ path, content }) => [{ name: 'create', input: { path, file_text: content } }],
  shell: ({ command }) => [{ name: 'bash', input: { command, description: 'Run it' } }],
};

function toolsOf(offered) {
  const tools = [claude, codex, opencode, gemini, copilot].find(({ offers }) => offered.includes(offers));
  return tools === gemini && offered.includes('edit') ? qwen : tools;
}

export function toolCalls(action, offered) {
  if (!action) return [];
  return action.kind === 'tool' ? [action] : toolsOf(offered)[action.kind](action);
}

/** A checker is offered no tool that writes. Codex has one tool for everything, and tells the model of its sandbox. */
export function roleOf(offered, text) {
  const tools = toolsOf(offered);
  if (tools === codex) return text.includes('`sandbox_mode` is `read-only`') ? 'checker' : 'maker';
  return offered.includes(tools?.writesWith) ? 'maker' : 'checker';
}
