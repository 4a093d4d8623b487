const INTRODUCTION = `# Command line

<!-- Written by \`npm run docs\` from src/cli/verbs/ and scripts/cli-reference.js. -->

\`donewhen\` works on the folder that it is started in, and never prompts. [How a run works](runs.md#words) explains the
words used here.

- A \`[loop]\` is the name of a file in \`.donewhen/\`, or a path. With no loop and no \`--until\`, the condition is the
  project's test command, which Donewhen detects.
- A \`[run]\` is a run's id, the start of one, or a loop's name. It defaults to the folder's latest run.`;

const CONVENTIONS = `## Exit codes

| Code | \`run\`, \`verify\`, \`continue\`, \`accept\` | \`check\` |
|---|---|---|
| 0 | Done | The conditions hold |
| 1 | Stopped | One does not hold |
| 2 | Could not start, and nothing was spent | One could not be checked |
| 3 | Blocked: it needs a person | |
| 70 | A fault in Donewhen | The same |
| 130 | Cancelled, by \`cancel\`, SIGINT, SIGTERM or SIGHUP | Cancelled by a signal |

Every command exits 2 if it is used wrongly or refuses to go ahead. \`validate\` exits 2 for an error, and 0 if it only has
advice. \`logs\` exits 0 however the run ended. These exit 1:

- \`doctor\`, if something that a run needs is missing;
- \`brake-test\`, if a cap did not stop the agent;
- \`restore\`, if it could not write a file that it had planned to;
- \`cancel\`, if the run is still live after a minute.

## JSON output

With \`--json\` a run prints one event a line, and nothing else on stdout: \`run.started\`, \`turn.started\`, \`check.ended\`,
\`turn.ended\` and \`run.ended\`. Each has \`v\` (the format's version), \`seq\` (from 1, without gaps) and \`at\` (the time).
Ignore fields that you do not know. The last line is the ending:

\`\`\`json
{"type":"run.ended","runId":"...","outcome":"stopped","reason":"stalled","turns":3,"costUsd":0.31,"costBasis":"reported"}
\`\`\`

| \`outcome\` | \`reason\` (more may be added) |
|---|---|
| \`done\` | \`passed\`, \`already-passing\` |
| \`stopped\` | \`turn-cap\`, \`cost-cap\`, \`token-cap\`, \`time-cap\`, \`stalled\`, \`items-parked\`, \`unproven\`, \`quota\`, \`cancelled\`, \`agent-error\`, \`check-error\`, \`pull-request\`, \`internal-error\`, \`interrupted\` |
| \`blocked\` | \`question\`, \`test-change\`, \`veto\`, \`permission\`, \`unexplained\`, \`unconfirmed\` |

\`costUsd\` is \`null\` when nothing reported a cost. \`costBasis\` is \`reported\`, \`estimated\`, or \`partial\` if a part is missing.
\`history --json\` prints an array of endings, each also with \`loop\` and \`startedAt\`; a live run has \`"outcome": null\`.
With exit code 2, the last line is \`{"type":"error","code":"...","message":"..."}\`.

## Environment

| Variable | Effect |
|---|---|
| \`DONEWHEN_HOME\` | The state folder, where history, snapshots and personal loops are kept. \`doctor\` shows the default |
| \`DONEWHEN_AGENT_PATH\` | A folder to look in for agent CLIs before the PATH |
| \`DONEWHEN_NARROW\` | \`never\` runs all the tests after every turn. \`always\` [runs only some](speed.md), even in a quick suite |
| \`NO_COLOR\`, \`FORCE_COLOR\` | Turn colour off, or on in a pipe. \`NO_COLOR\` wins |
| \`GITHUB_ACTIONS\`, \`GITHUB_STEP_SUMMARY\` | A run adds its report to the step summary. Output that GitHub would obey as a workflow command gets a space put in it. The patch from \`diff\` does not, so redirect it to a file |`;

/** docs/cli.md, from the commander program that `createProgram` builds. */
export function cliReference(program) {
  const groups = [...new Set(program.commands.map((verb) => verb.helpGroup()))];
  const sections = groups.flatMap((group) => [
    `## ${group.replace(/:$/, '')}`,
    ...program.commands.filter((verb) => verb.helpGroup() === group).flatMap((verb) => verbSection(verb, 'donewhen')),
  ]);
  return `${[INTRODUCTION, ...sections, CONVENTIONS].join('\n\n')}\n`;
}

function verbSection(verb, parent) {
  const name = `${parent} ${verb.name()}`;
  const usage = `${name} ${verb.usage().replace('[options]', '').trim()}`.trim();
  const described = verb.registeredArguments.filter(({ description }) => description);
  const rows = [
    ...described.map((argument) => row(argument.name(), argument)),
    ...verb.options.filter(({ hidden }) => !hidden).map((option) => row(option.flags, option)),
  ];
  return [
    `### \`${usage}\``,
    `${verb.description()}.`,
    ...(rows.length > 0 ? [['| Option | Meaning |', '|---|---|', ...rows].join('\n')] : []),
    ...verb.commands.flatMap((inner) => verbSection(inner, name)),
  ];
}

function row(term, { description, argChoices }) {
  const choices = argChoices ? `: ${argChoices.map((choice) => `\`${choice}\``).join(', ')}` : '';
  const meaning = description.replace(/--[a-z-]+/g, '`$&`').replace(/^./, (first) => first.toUpperCase());
  return `| ${[`\`${term}\``, meaning + choices].map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}
