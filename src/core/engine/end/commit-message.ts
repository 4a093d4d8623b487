import stripAnsi from 'strip-ansi';
import type { Loop } from '../../config/schema.ts';
import { clip } from '../../model/format.ts';
import { INVISIBLE_CHARACTERS } from '../../model/readable.ts';
import type { RunState } from '../../model/state.ts';

/** What a commit is about: a checklist item, or else the goal. */
export interface Topic {
  state: RunState;
  loop: Partial<Pick<Loop, 'land' | 'issue'>>;
  /** Of the repository's latest commits. */
  subjects: string[];
  item?: string;
}

const WIDTH = 72;
const LONGEST_BODY = 1500;
const PROPOSAL = /^[ \t>*_#`-]*COMMIT[*_`]*:[*_`]*[ \t]*(.+)((?:\n.*)*)/m;
const CONVENTIONAL = /^[a-z]+(\([^)]*\))?!?: /;

/** What the maker is asked, since it knows best what it changed and why. */
export function askForMessage(subjects: string[]): string {
  const examples = subjects.slice(0, 5).map((subject) => JSON.stringify(clip(subject, 100)));
  const style = examples.length > 0 ? ` Follow the style of the latest subjects: ${examples.join(', ')}.` : '';
  return `Your work will be committed for you. Close your last message with a line that starts with "COMMIT:" and gives the subject, and below it a few sentences on why the change is needed.${style}`;
}

/** The message that the maker proposed, or else one made from the goal in the repository's style. */
export function commitMessage(topic: Topic): string {
  const { state, loop, subjects, item } = topic;
  const said = state.turns.findLast((turn) => turn.item === item && turn.maker)?.maker?.message ?? '';
  const [, proposed, why] = PROPOSAL.exec(printable(said)) ?? [];
  const title = titleOf(topic);
  const subject = clip(proposed?.replace(/^`(.*)`$/, '$1').trim() || inStyleOf(subjects, title), WIDTH);
  const goal = item || loop.issue ? title : printable(state.info.goal).replace(/^#+ /, '');
  const rest = title.length <= WIDTH && !proposed ? goal.slice(title.length) : goal;
  const body = wrap(clip((why?.trim() || rest).trim(), LONGEST_BODY));
  const text = [subject, body].filter(Boolean).join('\n\n');
  return loop.land === 'pr' || loop.issue ? inert(text) : text;
}

/** The item's title, the issue's, or the goal's first line. */
export function titleOf({ state, loop, item }: Omit<Topic, 'subjects'>): string {
  const title = state.items.find(({ id }) => id === item)?.title ?? loop.issue?.title ?? state.info.goal;
  return printable(title).split('\n')[0]?.replace(/^#+ /, '') || state.info.loop;
}

/** `donewhen/12-round-the-total`, from a title and an issue's number. */
export function branchNameFor(title: string, issue?: number): string {
  const words = title
    .normalize('NFKD')
    .toLowerCase()
    .replace(/['’]|(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC')
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  const slug = [...(issue ? [issue] : []), ...(words ?? ['work'])].join('-');
  return `donewhen/${/^.{1,48}(?=-|$)|^.{48}/u.exec(slug)?.[0]}`;
}

/** GitHub acts on commit messages and titles, and neither has a way to quote. */
export function inert(text: string): string {
  return text
    .replace(/\[((?:skip|no)[ -](?:ci|actions)|(?:ci|actions) skip)\]/gi, '($1)')
    .replace(/^(skip-checks|co-authored-by):/gim, '$1 -')
    .replace(/(?<!\w)@+(?=\w)/g, '')
    .replace(/(\s?)(?:#+|\bGH-)(\d+)/gi, (_, space, number, at) => `${space || (at ? ' ' : '')}issue ${number}`)
    .replace(/\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?=https?:)/gi, '$1 the issue at ');
}

/** `git log` prints a message as it is, so nothing in it may steer a terminal. */
function printable(text: string): string {
  return stripAnsi(text).replace(INVISIBLE_CHARACTERS, '').trim();
}

function inStyleOf(subjects: string[], title: string): string {
  const isUsual = (pattern: RegExp) => subjects.filter((each) => pattern.test(each)).length > subjects.length / 2;
  const bare = isUsual(/\.$/) ? title : title.replace(/(?<!\.)\.$/, '');
  const lowered = bare.replace(/^\p{Lu}(?=\p{Ll}+\b)/u, (letter) => letter.toLowerCase());
  if (CONVENTIONAL.test(bare)) return bare;
  if (isUsual(CONVENTIONAL)) return `${/^(add|implement|support)\b/i.test(bare) ? 'feat' : 'fix'}: ${lowered}`;
  return isUsual(/^\p{Ll}/u) ? lowered : bare;
}

function wrap(text: string): string {
  const tooLong = new RegExp(`(?![^\\n]{1,${WIDTH}}$)([^\\n]{1,${WIDTH}}) `, 'gm');
  return text.replace(tooLong, '$1\n');
}
