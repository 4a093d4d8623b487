import { isScalar, isSeq } from 'yaml';
import type * as z from 'zod/mini';
import { type Fix, MOST_PROBLEMS, type UnplacedProblem } from '../problem.ts';
import type { IssueParams } from '../schema/fields.ts';
import { formsAt } from '../schema/outline.ts';
import { code } from '../values/mistake.ts';
import { quoteLine } from './edits.ts';
import {
  headOf,
  type LocatedNode,
  type LoopSource,
  locateNode,
  type Path,
  quoted,
  rangeOfNode,
  valueAtPath,
  yamlText,
} from './locate.ts';
import { explainUnknownKeys } from './unknown-key.ts';

/** The schema's complaints, each at its place in the text. */
export function explainIssues(source: LoopSource, root: unknown, all: readonly z.core.$ZodIssue[]): UnplacedProblem[] {
  const issues = all.slice(0, MOST_PROBLEMS);
  const unknownKeys = issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? explainUnknownKeys(source, root, issue.path, issue.keys.slice(0, MOST_PROBLEMS))
      : [],
  );
  const others = issues.flatMap((issue) => {
    if (issue.code === 'unrecognized_keys') return [];
    const place = locateNode(source, issue.path);
    const { aboutKey, suggestion }: IssueParams = (issue.code === 'custom' && issue.params) || {};
    // A key that is only misspelt has been reported as that.
    if (!place.exists && unknownKeys.some(({ fix }) => fix?.text === issue.path.at(-1))) return [];
    if (aboutKey) return [{ ...headOf(source, place), message: issue.message }];
    if (place.exists) return [badValue(source, place, `${nameOf(issue.path)} ${issue.message}`, suggestion)];
    return [
      { ...headOf(source, place), message: missing(issue.path, root) ?? `${nameOf(issue.path)} ${issue.message}` },
    ];
  });
  return [...unknownKeys, ...others];
}

function badValue(
  source: LoopSource,
  place: LocatedNode,
  message: string,
  suggestion: string | undefined,
): UnplacedProblem {
  const span = rangeOfNode(source, place.value);
  if (span.start === span.end) return { ...headOf(source, place), message };
  const replace = (title: string, text: string): Fix => ({ ...span, title, text });
  if (suggestion) return { ...span, message, fix: replace(`Change to ${suggestion}`, yamlText(suggestion)) };
  const written = source.text.slice(span.start, span.end);
  if (isScalar(place.value) && message.includes('as a boolean')) {
    return { ...span, message, fix: replace('Put it in quotes', quoted(written.toLowerCase())) };
  }
  // The shell's `[ -f out.txt ]` is a list to YAML.
  if (isSeq(place.value) && /^\[+ -?[^,]*$/.test(written) && message.includes('must be text')) {
    return { ...span, message: `${message} Put it in quotes.`, fix: quoteLine(source.text, span.start) };
  }
  return { ...span, message };
}

function missing(path: Path, root: unknown): string | undefined {
  const parent = valueAtPath(root, path.slice(0, -1));
  // The key came in through a merge, and it is its value that is at fault.
  if (Object.hasOwn(Object(parent), path.at(-1) ?? '')) return undefined;
  const [form] = formsAt(path, root);
  const example = form?.examples?.[1] ?? '...';
  return `${nameOf(path)} is missing. Add \`${String(path.at(-1))}: ${example}\`.`;
}

function nameOf(path: Path): string {
  if (path.length === 0) return 'A loop file';
  if (path[0] === 'done' && path.length > 1) return path.length === 2 ? 'This condition' : code(String(path[2]));
  return code(path.filter((step) => typeof step === 'string').join('.'));
}
