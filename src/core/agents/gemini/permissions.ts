import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { AgentRequest } from '../agent.ts';
import { allowedStarts, forbiddenStarts, startPattern, WRAPPERS } from '../allow.ts';
import { writeSideFile } from '../side-files.ts';

type Rule = Record<string, string | string[] | number | boolean>;

/** A sub-agent's usage is missing from the file that is metered live. */
const NO_SUBAGENTS: Rule = { toolName: 'invoke_agent', decision: 'deny', priority: 999 };

export function permissionFlags(request: AgentRequest, linkTo: (folder: string) => string): string[] {
  const { role, permissions, readable, scratch } = request;
  const mode = role === 'checker' ? 'default' : permissions === 'full' ? 'yolo' : 'auto_edit';
  const rules = { default: checkerRules, yolo: () => [NO_SUBAGENTS], auto_edit: makerRules }[mode](request);
  const policy = `gemini-${role}.toml`;
  writeSideFile(scratch, policy, asToml(rules));
  return [
    ...['--approval-mode', mode, '--policy', join(linkTo(scratch), policy)],
    ...readable.flatMap((folder) => ['--include-directories', linkTo(folder)]),
    ...(role === 'checker' ? ['--extensions', 'none', '--allowed-mcp-server-names', 'none'] : []),
  ];
}

function makerRules(request: AgentRequest): Rule[] {
  const { allow, readable } = request;
  const quoted = (folder: string) =>
    JSON.stringify(folder)
      .slice(1, -1)
      .replace(/[^\w/]/g, (mark) => (mark > '~' ? mark : `\\${mark}`));
  return [
    NO_SUBAGENTS,
    { toolName: ['web_fetch', 'google_web_search', 'enter_plan_mode'], decision: 'deny', priority: 999 },
    // An included folder would otherwise be as editable as the workspace.
    ...readable.map((folder) => ({
      toolName: ['write_file', 'replace'],
      argsPattern: `"file_path":"${quoted(folder)}`,
      decision: 'deny',
      priority: 999,
    })),
    ...forbiddenStarts(request).map((commandPrefix) => ({
      toolName: 'run_shell_command',
      commandPrefix,
      decision: 'deny',
      priority: 999,
    })),
    { toolName: 'run_shell_command', commandPrefix: WRAPPERS, decision: 'allow', priority: 800 },
    ...allowedStarts(allow).map((commandPrefix) => ({
      toolName: 'run_shell_command',
      commandPrefix,
      allowRedirection: true,
      decision: 'allow',
      priority: 900,
    })),
    // A prefix matches neither `SEED=1 pytest` nor `npm test; echo $?`. It still judges each part of a line by itself.
    ...(request.permissions === 'project' ? allowedStarts(allow) : []).map((start) => ({
      toolName: 'run_shell_command',
      commandRegex: `(?:|\\w+=[^"]* )${startPattern(start)}[ ";]`,
      allowRedirection: true,
      decision: 'allow',
      priority: 900,
    })),
  ];
}

function checkerRules(): Rule[] {
  return [
    { toolName: '*', decision: 'deny', priority: 998 },
    { toolName: ['read_file', 'list_directory', 'grep_search', 'glob'], decision: 'allow', priority: 999 },
  ];
}

/** These values are the same in JSON and in TOML. */
function asToml(rules: Rule[]): string {
  const lines = (rule: Rule) => Object.entries(rule).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return rules.map((rule) => `[[rule]]\n${lines(rule).join('')}`).join('\n');
}

/** Gemini CLI splits its path arguments at commas, so a folder with one in its path is named by a link. */
export function createLinks(): { to(folder: string): string; remove(): void } {
  const made: string[] = [];
  return {
    to(folder) {
      if (!folder.includes(',')) return folder;
      const holder = mkdtempSync(join(tmpdir(), 'donewhen-'));
      made.push(holder);
      symlinkSync(folder, join(holder, 'folder'), 'junction');
      return join(holder, 'folder');
    },
    remove() {
      for (const holder of made) rmSync(holder, { recursive: true, force: true });
    },
  };
}
