import { posix } from 'node:path';

/** In the order in which make looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const RULE = /^([^\s#:=][^:=\n]*):(?!:*=)([^;\n]*);?(.*(?:\r?\n\t.*)*)/gm;

interface MakeRule {
  names: string[];
  needs: string[];
  /** Shell lines, with the makefile's plain variables filled in. */
  lines: string[];
}

/** The text of the makefile that make would read in `cwd`, or of the one that it was told to. Empty if there is none. */
export async function readMakefile(
  cwd: string,
  read: (path: string) => Promise<string | undefined>,
  named: string[] = [],
): Promise<string> {
  const paths = [...named, ...MAKEFILES.map((name) => posix.join(cwd, name))];
  return (await Promise.all(paths.map(read))).find(Boolean) ?? '';
}

/** Every rule as it is written, with no variable filled in. */
export function writtenRules(makefile: string) {
  return Array.from(makefile.matchAll(RULE), ([text, targets = '', needs = '', recipe = '']) => ({
    text,
    targets: targets.trim(),
    needs,
    recipe,
  }));
}

/** The rules for targets that have a plain name. */
export function makeRules(makefile: string): MakeRule[] {
  const text = makefile.replace(/\\\r?\n/g, ' ');
  const variables = new Map([['MAKE', 'make']]);
  for (const [, name = '', value = ''] of text.matchAll(/^(\w+)\s*[:?]?=\s*(.*)$/gm)) variables.set(name, value);
  const expand = (line: string) => line.replace(/\$[({](\w+)[)}]/g, (whole, name) => variables.get(name) ?? whole);
  const rules = writtenRules(text).filter(({ targets }) => /^[\w-]/.test(targets));
  return rules.map(({ targets, needs, recipe }) => ({
    names: makeWordsOf(expand(targets)),
    needs: makeWordsOf(expand(needs)),
    lines: recipe
      .split(/\r?\n/)
      .map((line) => expand(line.replace(/^[\s@+-]+/, '')).replaceAll('$$', '$'))
      .filter(Boolean),
  }));
}

/** The shell lines that `make` would run for these targets, and for the named tasks that they depend on. */
export function makeRecipes(makefile: string, targets: string[]): string[] {
  const rules = makeRules(makefile);
  const wanted = new Set(targets.length > 0 ? targets : rules[0]?.names);
  const lines: string[] = [];
  for (const target of wanted) {
    for (const rule of rules.filter(({ names }) => names.includes(target))) {
      lines.push(...rule.lines);
      // A prerequisite that is a file is built from source, and its recipe is the maker's to change.
      for (const need of rule.needs) if (/^[\w-]+$/.test(need)) wanted.add(need);
    }
  }
  return lines;
}

/** Whether a recipe may depend on more than its own lines and the plain variables. */
export function hasDirectives(makefile: string): boolean {
  return /^(export|-?include|if\w+|\.ONESHELL)\b/m.test(makefile);
}

/** A line that a backslash continues stays one line. */
export function logicalLines(text: string): string[] {
  return text.split(/(?<!\\\r?)\n/);
}

export function makeWordsOf(line: string): string[] {
  return line.split(/\s+/).filter((word) => word !== '' && word !== '\\');
}

/** The variable that a line assigns to. */
export function assignedVariable(line: string): string | undefined {
  return /^(\w+)\s*[:+?]?=/.exec(line)?.[1];
}
