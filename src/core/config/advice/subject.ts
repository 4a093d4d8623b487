import type { Commands } from '../../project/ecosystems/folder.ts';
import type { Fix, Remark } from '../problem.ts';
import type { Loop } from '../schema.ts';
import { locate, type Path, type Source, spanOf } from '../source/locate.ts';

/** What advice is given about. Without a workspace folder there are no commands and no scripts, and no path is missing. */
export interface Subject {
  source: Source;
  loop: Loop;
  commands: () => Commands;
  scripts: () => Map<string, string>;
  isMissing: (...path: string[]) => boolean;
}

export function remarkOn(source: Source, path: Path, why: string, fix?: Fix): Remark {
  return { ...spanOf(source, locate(source, path).value), message: why.replace(/\p{Cc}+/gu, ' '), fix };
}

export function testCommand({ commands }: Subject): string {
  return commands().test ?? 'npm test';
}
