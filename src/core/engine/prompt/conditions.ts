import type { BodyOptions, Condition } from '../../config/schema.ts';

/** A condition in words, with all that a maker needs in order to meet it. */
export function describeCondition(condition: Condition): string {
  return describeKind(condition) + (condition.cwd ? ` (in ${condition.cwd})` : '');
}

function describeKind(condition: Condition): string {
  switch (condition.kind) {
    case 'run': {
      const times = condition.repeat > 1 ? ` ${condition.repeat} times in a row` : '';
      const quick = condition.quick
        ? `, after \`${condition.quick}\` does (use that while you work: it is faster)`
        : '';
      return `\`${condition.command}\` exits 0${times}${describeBody('its output', condition.body)}${quick}`;
    }
    case 'unbroken':
      return `\`${condition.command}\` shows nothing broken: what passed at the start still passes, and so does every new test${condition.test ? `. The test "${condition.test}" must pass, though it may have failed at the start` : ''}`;
    case 'regression':
      return `\`${condition.command}\` passes, with a new test of yours that fails on the source as it was before your fix`;
    case 'coverage':
      return `\`${condition.command}\` exits 0 with at least ${condition.atLeast}% of ${condition.metric} covered`;
    case 'number': {
      const { atLeast, atMost } = condition;
      const bounds = [atLeast !== undefined && `at least ${atLeast}`, atMost !== undefined && `at most ${atMost}`];
      return `the number that \`${condition.command}\` prints is ${bounds.filter(Boolean).join(' and ')}`;
    }
    case 'file':
      return `the file ${condition.path} exists and is not empty${describeBody('it', condition.body)}`;
    case 'http': {
      const served = condition.start ? `, when served by \`${condition.start}\`` : '';
      return `${condition.url} answers with status ${condition.status}${served}${describeBody('the body', condition.body)}`;
    }
    case 'checklist':
      return `every item of ${condition.path} is accepted`;
    case 'judge':
      return `a separate reviewer finds this true: ${condition.statement}`;
    case 'signal':
      return `your last message has the phrase "${condition.phrase}", which you say only once the work is complete`;
  }
}

function describeBody(subject: string, body: BodyOptions): string {
  const { contains, matches, schema, at, equals, minItems, having, atLeast = 100 } = body;
  const value = at ? `at ${at} ` : '';
  const demands = [
    contains !== undefined && `contains ${JSON.stringify(contains)}`,
    matches !== undefined && `matches /${matches}/`,
    schema !== undefined && `fits the JSON Schema ${typeof schema === 'string' ? schema : JSON.stringify(schema)}`,
    equals !== undefined && `${value}equals ${JSON.stringify(equals)}`,
    minItems !== undefined && `${value}has at least ${minItems} items`,
    having !== undefined && `${value}has "${having}" in at least ${atLeast}% of its items`,
  ].filter(Boolean);
  if (at && equals === undefined && minItems === undefined && having === undefined)
    demands.push(`has a value at ${at}`);
  return demands.length > 0 ? `, and ${subject} ${demands.join(' and ')}` : '';
}
