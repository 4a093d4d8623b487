import { parse } from 'jsonc-parser';
import type { Environment } from '../../process/environment.ts';
import type { AgentRequest } from '../agent.ts';
import { allowedStarts, forbiddenStarts, WRAPPERS } from '../allow.ts';
import { entriesAt } from '../json.ts';

/** The rules are an agent's own, because those outrank every other rule in every configuration file. */
export const AGENT_NAME = 'donewhen';

/** Nothing may be left to ask about: a question ends the whole run. */
const SECRETS = { '*.env': 'deny', '*.env.*': 'deny', '*.env.example': 'allow' };

const WITHOUT_THE_PROJECT = {
  OPENCODE_DISABLE_PROJECT_CONFIG: '1',
  OPENCODE_DISABLE_CLAUDE_CODE: '1',
  OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
};

export function opencodeSettings(request: AgentRequest): Environment {
  const theirs = request.env.OPENCODE_CONFIG_CONTENT;
  const config: object = theirs ? parse(theirs) : {};
  const agent = {
    ...Object.fromEntries(entriesAt(config, 'agent')),
    [AGENT_NAME]: { mode: 'primary', permission: rulesFor(request) },
  };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, agent }),
    ...(request.role === 'checker' && WITHOUT_THE_PROJECT),
  };
}

/** The last rule that matches wins. Sub-agents are always off, since their cost is never reported. */
function rulesFor(request: AgentRequest): object {
  const { role, permissions, readable } = request;
  const folders = readable.map((folder) => `${folder.replaceAll('\\', '/')}/*`);
  const outside = { '*': 'deny', ...each(folders, 'allow') };
  if (role === 'checker') {
    return {
      '*': 'deny',
      read: { '*': 'allow', ...SECRETS },
      grep: 'allow',
      glob: 'allow',
      external_directory: outside,
    };
  }
  if (permissions === 'full') return { '*': 'allow', task: 'deny' };
  const starts = allowedStarts(request.allow);
  const afterVariables = permissions === 'project' ? starts.map((start) => `*=* ${start}`) : [];
  const withArguments = (starts: string[]) => starts.flatMap((start) => [start, `${start} *`]);
  return {
    read: SECRETS,
    // Paths are relative to the repository, or to the top of the disk where there is none.
    edit: {
      '*': 'allow',
      '../*': 'deny',
      ...each(
        folders.map((folder) => folder.slice(1)),
        'deny',
      ),
    },
    bash: {
      '*': 'deny',
      ...each(withArguments([...starts, ...afterVariables, ...WRAPPERS]), 'allow'),
      ...each(withArguments(forbiddenStarts(request)), 'deny'),
    },
    external_directory: outside,
    doom_loop: 'allow',
    ...each(['task', 'webfetch', 'websearch'], 'deny'),
  };
}

function each(patterns: string[], action: 'allow' | 'deny'): Record<string, string> {
  return Object.fromEntries(patterns.map((pattern) => [pattern, action]));
}
