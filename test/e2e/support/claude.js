import { join } from 'node:path';
import { agentEnv, onboardClaude } from '../../support/agents.js';
import { scratchFolder } from '../../support/scratch.js';

/** A folder with a `claude` that talks to this model alone, since the editor's environment is shared by all tests. */
export function claudeFor(model, folder) {
  const { DONEWHEN_AGENT_PATH, ...settings } = agentEnv(model, 'claude');
  if (folder) onboardClaude(settings, folder);
  const assignments = Object.entries(settings).map(([name, value]) => `${name}='${value}'`);
  return scratchFolder({
    claude: `#!/bin/sh\n${assignments.join(' ')} exec '${join(DONEWHEN_AGENT_PATH, 'claude')}' "$@"\n`,
  });
}
