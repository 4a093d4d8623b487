import { claude } from './claude/claude.ts';
import type { AgentCli } from './cli.ts';
import { codex } from './codex/codex.ts';
import { copilot } from './copilot/copilot.ts';
import { gemini } from './gemini/gemini.ts';
import { opencode } from './opencode/opencode.ts';

/** In the order in which a default is chosen. */
export const CLIS: AgentCli[] = [claude, codex, opencode, gemini, copilot];
