const INTRODUCTION = `# The loop file

<!-- Written by \`npm run docs\` from src/core/config/schema.ts and scripts/loop-reference.js. -->

A loop file keeps a job's goal, conditions and caps. Save it as \`.donewhen/NAME.yaml\` (or \`.yml\`) in your project's folder,
called the _workspace folder_ below, and start it with \`donewhen run NAME\`. Only \`done\` is required.
[Writing good conditions](conditions.md) has examples, and [How a run works](runs.md#words) explains the words.

\`\`\`yaml
goal: Fix the login flow.
agent: claude
done:
  - run: npm test
  - run: npm run lint
caps: { turns: 4, cost: 5, time: 30m, stall: 3 }
\`\`\`

A _personal_ loop is in \`loops/\` in Donewhen's state folder, and works in every project that has no loop of the same
name. No loop may be called \`config\`.

An unknown key or a bad value is refused with its file, line and column, before anything is spent. \`donewhen validate\`
and the editor report the same errors, and give advice too. [loop.schema.json](loop.schema.json) is the JSON Schema, for other editors.`;

const VALUES = `## Values

| Kind | Written as |
|---|---|
| Money | \`5\`, \`$5\` or \`"5.00"\`, in US dollars |
| Duration | \`90s\`, \`30m\`, \`1h30m\`: always with a unit, and at most 14 days |
| Percentage | \`90\` or \`90%\`. \`0.9\` is refused as ambiguous |
| Tokens | \`500000\`, \`500k\` or \`2M\` |
| List | \`[a, b]\`, or one \`- item\` a line. A single item needs no brackets, except in \`args\` |

A cap must be above zero, and cannot be turned off. If you leave one out, it has its default.

YAML needs quotes around a command that contains \`: \` or \` #\`, that starts with \`!\`, \`*\`, \`[\`, \`{\` or a quote, or that
is just \`true\` or \`false\`. A loop file is UTF-8, and has at most 256 KB, 100 conditions and 100 aliases.

Commands run in the workspace folder, with \`node_modules/.bin\` and a \`.venv\` on the PATH. Checks get \`CI=1\`.
In \`env\` a variable may add to itself, as in \`PATH: bin:$PATH\`. No other variable is expanded.
If several conditions have the same command, it runs once.

## A command as maker or checker

[Agents](agents.md#commands) says what it is given, and how it reports its cost and its verdict.`;

/** The reference page for the loop file, from its JSON Schema. */
export function loopReference({ properties }) {
  const conditions = properties.done.items.anyOf.filter((form) => form.properties);
  const shared = Object.keys(conditions[0].properties).filter((key) =>
    conditions.every((form) => form.properties[key]),
  );
  const takeBody = conditions.filter((form) => form.properties.contains);
  const body = Object.keys(takeBody[0].properties).filter(
    (key) => !shared.includes(key) && takeBody.every((form) => form.properties[key]),
  );
  const sections = [
    INTRODUCTION,
    '## Top level',
    table({ properties, required: ['done'] }),
    '## Conditions',
    'Each item of `done` starts with its kind, such as `run:`, and may have options. Every kind takes these:',
    table(conditions[0], (key) => shared.includes(key)),
    ...conditions.flatMap((form) => conditionSection(form, shared, takeBody.includes(form) ? body : [])),
    '### Body options',
    'These check the content of a `file`, the response of an `http`, or the stdout of a `run`. All that you give must hold.',
    table(takeBody[0], (key) => body.includes(key)),
    ...['caps', 'agent', 'checker', 'schedule'].flatMap((key) => [`## \`${key}\``, table(mappingOf(properties[key]))]),
    '## `prices`',
    table(mappingOf(properties.agent).properties.prices),
    VALUES,
  ];
  return `${sections.join('\n\n')}\n`;
}

export function schemaFile(schema) {
  return `${JSON.stringify(schema, null, 2)}\n`;
}

function conditionSection(form, shared, body) {
  const [kind] = form.required;
  const isOwn = (key) => key !== kind && !shared.includes(key) && !body.includes(key);
  return [
    `### \`${kind}\``,
    form.properties[kind].description + (body.length > 0 ? ' It also takes the [body options](#body-options).' : ''),
    ...(Object.keys(form.properties).some(isOwn) ? [table(form, isOwn)] : []),
  ];
}

function table({ properties, required = [] }, isListed = () => true) {
  const rows = Object.entries(properties)
    .filter(([key]) => isListed(key))
    .map(([key, form]) => `| \`${key}\` | ${required.includes(key) ? 'Required. ' : ''}${meaning(form)} |`);
  return ['| Key | Meaning |', '|---|---|', ...rows].join('\n');
}

function meaning(form) {
  const words = (form.anyOf ?? [form]).flatMap((option) => option.enum ?? []).map((word) => `\`${word}\``);
  if (words.every((word) => form.description.includes(word))) return form.description;
  return `${form.description} ${words.length > 1 ? 'One of' : 'Only'} ${words.join(', ')}${form.anyOf ? ', or a mapping' : ''}.`;
}

function mappingOf(form) {
  return form.anyOf?.find((option) => option.properties) ?? form;
}
