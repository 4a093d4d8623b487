import { parse } from 'shell-quote';

/** One simple command of a shell line, without the assignments and launchers in front of it. */
export interface Step {
  words: string[];
  /** Its output is piped, redirected or captured: something else will judge it. */
  consumed: boolean;
  piped?: boolean;
}

const LAUNCHER =
  /^(\w+=\S*|env|exec|time|nice|command|if|then|else|do|!|npx|bunx|uvx|pnpx|cross-env|xvfb-run|timeout( -\S+)* \S+|(npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv|pdm|hatch) run)( --?[\w=-]*)* /;

const ONLY_SHOWS = /^(tee|cat|head|tail)$/;

export function shellSteps(line: string): Step[] {
  const steps: Step[] = [{ words: [], consumed: false }];
  let target = false;
  for (const token of tokens(line)) {
    const step = steps.at(-1) as Step;
    if (typeof token === 'string' || 'pattern' in token) {
      if (!target) step.words.push(typeof token === 'string' ? token : token.pattern);
      target = false;
    } else if ('op' in token && /^[<>]/.test(token.op)) {
      target = true;
      step.consumed ||= token.op === '>' || token.op === '>>';
    } else if ('op' in token) {
      step.piped = token.op === '|';
      step.consumed ||= step.piped;
      steps.push({ words: [], consumed: token.op === '(' && step.words.at(-1)?.endsWith('$') === true });
    }
  }
  const commands = steps
    .map((step) => ({ ...step, words: withoutLaunchers(step.words) }))
    .filter(({ words }) => words.length > 0);
  return commands.map((step, at) =>
    ONLY_SHOWS.test(commands[at + 1]?.words[0] ?? '') && step.piped ? { ...step, consumed: false } : step,
  );
}

function tokens(line: string): ReturnType<typeof parse> {
  const withoutNoise = line.replace(/\\\r?\n/g, ' ').replace(/\d?>\s*\/dev\/null|\d>&\d/g, '');
  return withoutNoise.split(/\r?\n/).flatMap((part) => {
    try {
      return [...parse(part, (name) => `$${name}`), { op: ';' } as const];
    } catch {
      // Syntax beyond the parser, such as a nested substitution. Plain words still name the files.
      return [...part.trim().split(/\s+/), { op: ';' } as const];
    }
  });
}

function withoutLaunchers(words: string[]): string[] {
  const launcher = LAUNCHER.exec(`${words.map((word) => word.replace(/\s/g, '_')).join(' ')} `)?.[0];
  return launcher ? withoutLaunchers(words.slice(launcher.split(' ').length - 1)) : words;
}
