/** The shell lines that `make` would run for these targets, and for the named tasks that they depend on. */
export function makeRecipes(makefile: string, targets: string[]): string[] {
  const text = makefile.replace(/\\\r?\n/g, ' ');
  const variables = new Map([['MAKE', 'make']]);
  for (const [, name = '', value = ''] of text.matchAll(/^(\w+)\s*[:?]?=\s*(.*)$/gm)) variables.set(name, value);
  const expand = (line: string) => line.replace(/\$[({](\w+)[)}]/g, (whole, name) => variables.get(name) ?? whole);

  const rules = [...text.matchAll(/^([\w-][^:=\n]*):(?!=)([^;\n]*);?(.*)((?:\r?\n\t.*)*)/gm)].map((match) => ({
    names: (match[1] ?? '').trim().split(/\s+/),
    needs: expand(match[2] ?? '')
      .trim()
      .split(/\s+/),
    lines: `${match[3]}${match[4]}`
      .split('\n')
      .map((line) => expand(line.replace(/^[\s@+-]+/, '')).replaceAll('$$', '$')),
  }));
  const wanted = new Set(targets.length > 0 ? targets : rules[0]?.names);
  const lines: string[] = [];
  for (const target of wanted) {
    for (const rule of rules.filter(({ names }) => names.includes(target))) {
      lines.push(...rule.lines);
      // A prerequisite that is a file is built from source, and its recipe is the maker's to change.
      for (const need of rule.needs) if (/^[\w-]+$/.test(need)) wanted.add(need);
    }
  }
  return lines.filter(Boolean);
}

/** The shell lines that a package manager would run for this script. */
export function packageScripts(manifest: string, name: string): string[] {
  try {
    const scripts = JSON.parse(manifest.replace(/^\uFEFF/, '')).scripts ?? {};
    return [`pre${name}`, name, `post${name}`].map((key) => scripts[key]).filter((line) => typeof line === 'string');
  } catch {
    return [];
  }
}
