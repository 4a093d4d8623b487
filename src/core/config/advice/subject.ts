import type { Commands } from '../../project/ecosystems/folder.ts';
import type { Fix, UnplacedProblem } from '../problem.ts';
import type { Loop } from '../schema.ts';
import { type LoopSource, locateNode, type Path, rangeOfNode } from '../source/locate.ts';

/** What advice is given about. Without a workspace folder there are no commands and no scripts, and no path is missing. */
export interface AdviceContext {
  source: LoopSource;
  loop: Loop;
  commands: () => Commands;
  scripts: () => Map<string, string>;
  isMissing: (...path: string[]) => boolean;
}

export function problemAt(source: LoopSource, path: Path, why: string, fix?: Fix): UnplacedProblem {
  return { ...rangeOfNode(source, locateNode(source, path).value), message: why.replace(/\p{Cc}+/gu, ' '), fix };
}

export function testCommand({ commands }: AdviceContext): string {
  return commands().test ?? 'npm test';
}
