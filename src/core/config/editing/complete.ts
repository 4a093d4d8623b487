import { detectCommands } from '../../project/detect.ts';
import { makeTargets } from '../../project/ecosystems/make.ts';
import { packageScripts } from '../../project/ecosystems/node.ts';
import type { TextRange } from '../problem.ts';
import { conditionForms, formsAt, type JsonSchemaNode, keysOf } from '../schema/outline.ts';
import { yamlText } from '../source/locate.ts';
import { type Cursor, cursorAt } from './cursor.ts';
import { literal, snippetsFor } from './snippets.ts';

export interface Completion {
  label: string;
  kind: 'key' | 'value' | 'command' | 'condition' | 'recipe';
  /** In VS Code's snippet syntax. */
  snippet: string;
  /** Plain text. */
  detail?: string | undefined;
  /** Markdown, and always Donewhen's own. */
  documentation?: string | undefined;
  /** There is more to offer where this one leaves the cursor. */
  leadsOn?: boolean;
}

/** What could be typed at `offset`, best first, and the text that it would replace. */
export function complete(
  text: string,
  offset: number,
  folder?: string,
): (TextRange & { items: Completion[] }) | undefined {
  const cursor = cursorAt(text, offset);
  if (!cursor) return undefined;
  return { start: cursor.start, end: cursor.end, items: itemsAt(cursor, folder) };
}

function itemsAt(cursor: Cursor, folder: string | undefined): Completion[] {
  const { path, isKey, siblings, inFlow, hasColon } = cursor;
  const forms = formsAt(path, cursor.root);
  const inCondition = path[0] === 'done' && (path.length === 1 || (path.length === 2 && typeof path[1] === 'number'));
  if (!isKey || !forms.some((form) => form.properties || form.items?.anyOf)) return values(forms, cursor, folder);
  if (!inCondition) {
    const isBlank = path.length === 0 && siblings.length === 0 && !hasColon;
    return [...(isBlank ? recipes('wholeFile', folder) : []), ...keys(forms, cursor)];
  }

  const kinds = conditionForms();
  const form = siblings.map((key) => kinds.get(key)).find(Boolean);
  if (form) return keys([form], cursor);
  const onlyKinds = Object.fromEntries([...kinds].map(([kind, { properties }]) => [kind, properties?.[kind] ?? {}]));
  if (inFlow || hasColon || siblings.length > 0) return keys([{ properties: onlyKinds }], cursor);

  const conditions = [...snippetsFor(folder).kinds].map(
    ([kind, snippet]): Completion => ({
      label: kind,
      kind: 'condition',
      snippet,
      documentation: onlyKinds[kind]?.description,
    }),
  );
  const runs = commands(folder).map((item) => ({ ...item, snippet: `run: ${item.snippet}` }));
  const items = [...conditions, ...runs, ...recipes('items', folder)];
  return cursor.needsDash ? items.map((item) => ({ ...item, snippet: `- ${item.snippet}` })) : items;
}

function keys(forms: JsonSchemaNode[], { siblings, inFlow, hasColon }: Cursor): Completion[] {
  const unused = forms.flatMap((form) => [...keysOf(form)]).filter(([key]) => !siblings.includes(key));
  return unused.map(([key, form]) => {
    const hasChoices = [form, ...(form.anyOf ?? [])].some(
      (option) => option.enum || option.properties || option.format,
    );
    const leadsOn = !hasColon && (hasChoices || key === 'done');
    return {
      label: key,
      kind: 'key',
      snippet: hasColon ? key : `${key}:${openingOf(form, inFlow)}`,
      documentation: form.description,
      leadsOn,
    };
  });
}

/** What follows a key's colon. */
function openingOf({ type, anyOf }: JsonSchemaNode, inFlow: boolean): string {
  if (type === 'array') return inFlow ? ' [$0]' : '\n  - ';
  if (type === 'object' && !anyOf) return inFlow ? ' { $0 }' : '\n  ';
  return ' ';
}

function values(forms: JsonSchemaNode[], { written }: Cursor, folder: string | undefined): Completion[] {
  // Once a number is being typed, Enter must not turn a cap of 2 into the example 20.
  const choices = forms.flatMap((form) => form.enum ?? (written === '' ? (form.examples ?? []) : []));
  const words = choices.map((choice): Completion => {
    const snippet = typeof choice === 'string' ? literal(yamlText(choice)) : String(choice);
    return { label: String(choice), kind: 'value', snippet };
  });
  return [...words, ...(forms.some((form) => form.format === 'command') ? commands(folder) : [])];
}

/** The project's own: those that Donewhen recognises, then its other scripts and make targets. */
function commands(folder: string | undefined): Completion[] {
  if (!folder) return [];
  const scripts = packageScripts(folder);
  const targets = makeTargets(folder).map((target) => `make ${target}`);
  const recognised = Object.values(detectCommands(folder)).filter((command) => command !== undefined);
  return [...new Set([...recognised, ...scripts.keys(), ...targets])].map((command) => ({
    label: command,
    kind: 'command',
    snippet: literal(yamlText(command)),
    detail: scripts.get(command),
  }));
}

function recipes(form: 'items' | 'wholeFile', folder: string | undefined): Completion[] {
  return snippetsFor(folder).recipes.map((recipe) => ({
    label: recipe.title,
    kind: 'recipe',
    snippet: recipe[form],
    documentation: recipe.description,
  }));
}
