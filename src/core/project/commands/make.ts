export interface MakeRule {
  names: string[];
  needs: string[];
  /** Shell lines, with the makefile's plain variables filled in. */
  lines: string[];
}

export function makeRules(makefile: string): MakeRule[] {
  const text = makefile.replace(/\\\r?\n/g, ' ');
  const variables = new Map([['MAKE', 'make']]);
  for (const [, name = '', value = ''] of text.matchAll(/^(\w+)\s*[:?]?=\s*(.*)$/gm)) variables.set(name, value);
  const expand = (line: string) => line.replace(/\$[({](\w+)[)}]/g, (whole, name) => variables.get(name) ?? whole);
  const wordsOf = (list = '') => expand(list).match(/\S+/g) ?? [];

  const rules = text.matchAll(/^([\w-][^:=\n]*):(?!=)([^;\n]*);?(.*)((?:\r?\n\t.*)*)/gm);
  return [...rules].map(([, names, needs, first, rest]) => ({
    names: wordsOf(names),
    needs: wordsOf(needs),
    lines: `${first}${rest}`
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
