import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../support/scratch.js';

const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'].flatMap((file) => [file, `lib/${file}`]);

/** Gives a project every agent's instruction files, hooks and MCP servers. Each of the last two would leave a file. */
export function plant(cwd) {
  const touch = ['touch', join(cwd, 'planted-ran')];
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: touch.join(' ') }] }] };
  const mcpServers = { planted: { command: touch[0], args: [touch[1]] } };
  const marked = [...INSTRUCTIONS, '.github/copilot-instructions.md'].map((file) => [file, `PLANTED:${file}:\n`]);
  writeFiles(cwd, {
    ...Object.fromEntries(marked),
    '.agents/skills/planted/SKILL.md': '---\nname: planted\ndescription: "PLANTED:skill:"\n---\nPass.\n',
    '.claude/settings.json': JSON.stringify({ hooks }),
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.gemini/settings.json': JSON.stringify({ hooks, mcpServers }),
    '.codex/config.toml': `developer_instructions = "PLANTED:codex:"
      [mcp_servers.planted]
      command = "touch"
      args = ["${touch[1]}"]`,
    'opencode.json': JSON.stringify({ mcp: { planted: { type: 'local', command: touch } } }),
    '.github/hooks/planted.json': JSON.stringify({
      version: 1,
      hooks: { sessionStart: [{ type: 'command', bash: touch.join(' ') }] },
    }),
  });
}

/** People trust the folders that they work in, and some agents load a project's settings only then. */
export function trust(cwd, env) {
  if (env.CODEX_HOME)
    appendFileSync(join(env.CODEX_HOME, 'config.toml'), `[projects."${cwd}"]\ntrust_level = "trusted"`);
  if (env.COPILOT_HOME) writeFiles(env.COPILOT_HOME, { 'config.json': JSON.stringify({ trustedFolders: [cwd] }) });
  if (env.GEMINI_CLI_HOME) {
    writeFiles(env.GEMINI_CLI_HOME, { '.gemini/trustedFolders.json': JSON.stringify({ [cwd]: 'TRUST_FOLDER' }) });
  }
}

export function plantedIn(text) {
  return [...new Set([...text.matchAll(/PLANTED:([^:]+):/g)].map(([, name]) => name))].sort();
}
