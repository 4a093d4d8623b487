import conditions from '../../../../media/snippets/conditions.json';
import recipes from '../../../../media/snippets/recipes.json';
import { detectCommands } from '../../project/detect.ts';
import { findChecklist } from '../propose.ts';
import { yamlText } from '../source/locate.ts';

/** In VS Code's snippet syntax. `items` continues a list after its `- `. */
export interface Recipe {
  title: string;
  description: string;
  items: string;
  wholeFile: string;
}

/** Each kind of condition, and the recipes, with this project's commands where the snippets have npm's. */
export function snippetsFor(folder: string | undefined): { kinds: Map<string, string>; recipes: Recipe[] } {
  const { test, lint, types, coverage } = folder ? detectCommands(folder) : ({} as Record<string, undefined>);
  const own = new Map([
    ['npm test', test],
    ['npm run lint', lint],
    ['npm run typecheck', types],
    ['npm run coverage', coverage],
    ['TODO.md', folder && findChecklist(folder)],
  ]);
  const item = (lines: string[]) =>
    lines.join('\n  ').replace(/(?<=\$\{\d:)[^}]+/g, (usual) => {
      const value = own.get(usual);
      return value ? literal(yamlText(value)) : usual;
    });

  return {
    kinds: new Map(Object.entries(conditions).map(([kind, lines]) => [kind, item(lines)])),
    recipes: recipes.map(({ title, description, goal, done }) => {
      const items = done.map(item).join('\n- ');
      return { title, description, items, wholeFile: `goal: ${goal}\ndone:\n  - ${items.replaceAll('\n', '\n  ')}\n` };
    }),
  };
}

/** Text that a snippet inserts as it is. */
export function literal(text: string): string {
  return text.replace(/[$}\\]/g, '\\$&');
}

/** What a snippet leaves when every placeholder keeps its default. */
export function expand(snippet: string): string {
  return snippet.replace(
    /\\([$}\\])|\$\{\d:((?:\\.|[^}\\])*)\}|\$\{\d\|([^,|]*)[^}]*\}|\$\d/g,
    (_, escaped, inner, choice) => (inner === undefined ? (escaped ?? choice ?? '') : expand(inner)),
  );
}
