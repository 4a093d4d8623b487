import { printDuration } from '../../config/print.ts';
import type { BodyOptions, Condition } from '../../config/schema.ts';

/** A condition as part of a sentence, in the words that `donewhen goal` reads wherever it has any. */
export function conditionClause(condition: Condition): string {
  const where = condition.cwd ? ` in the folder ${quote(condition.cwd)}` : '';
  const when = condition.timeoutMs ? ` in under ${printDuration(condition.timeoutMs)}` : '';
  return clauseFor(condition) + where + when;
}

function clauseFor(condition: Condition): string {
  switch (condition.kind) {
    case 'run': {
      const times = condition.repeat > 1 ? ` ${condition.repeat} times in a row` : '';
      return [`${quote(condition.command)} exits 0${times}`, ...bodyClauses('its output', condition.body)].join(
        ' and ',
      );
    }
    case 'unbroken':
      return `${quote(condition.command)} shows no new failure`;
    case 'regression':
      return `${quote(condition.command)} exits 0 and a new test was seen to fail before the fix`;
    case 'coverage': {
      const metric = condition.metric.replace(/(?<=h)es$|s$/, '');
      return `${metric} coverage is at least ${condition.atLeast}% (${quote(condition.command)} exits 0)`;
    }
    case 'number': {
      const bounds = Object.entries({ least: condition.atLeast, most: condition.atMost });
      const matched = condition.pattern ? ` as the first group of ${quote(condition.pattern)}` : '';
      const stated = bounds.filter(([, bound]) => bound !== undefined);
      return stated
        .map(([side, bound]) => `${quote(condition.command)} prints at ${side} ${bound}${matched}`)
        .join(' and ');
    }
    case 'file':
      return bodyClauses(quote(condition.path), condition.body).join(' and ') || `${quote(condition.path)} exists`;
    case 'http': {
      const served = condition.start ? ` while ${quote(condition.start)} runs` : '';
      const answers = `${quote(condition.url)} returns ${condition.status}${served}`;
      return [answers, ...bodyClauses('its body', condition.body)].join(' and ');
    }
    case 'checklist':
      return `every item in ${quote(condition.path)} is done`;
    case 'judge':
      return condition.statement.replace(/\s+/g, ' ').replace(/\.$/, '');
    case 'signal':
      return `the last message says ${quote(condition.phrase)}`;
  }
}

function bodyClauses(subject: string, body: BodyOptions): string[] {
  const { contains, matches, schema, at, equals, minItems, having, atLeast = 100 } = body;
  const part = at ? `${quote(at)} in ${subject}` : subject;
  const ofPart = [
    equals !== undefined && `${part} equals ${quote(JSON.stringify(equals))}`,
    minItems !== undefined && `${part} has at least ${minItems} items`,
    having && `at least ${atLeast}% of the items of ${part} have ${quote(having)}`,
  ].filter((clause) => typeof clause === 'string');
  const ofWhole = [
    contains && `${subject} contains ${quote(contains)}`,
    matches && `${subject} matches ${quote(matches)}`,
    schema &&
      `${subject} satisfies the JSON Schema ${quote(typeof schema === 'string' ? schema : JSON.stringify(schema))}`,
    at && ofPart.length === 0 && `${part} exists`,
  ].filter((clause) => typeof clause === 'string');
  return [...ofWhole, ...ofPart];
}

function quote(text: string): string {
  return text.includes('`') ? `“${text}”` : `\`${text}\``;
}
