import { CUTS } from '../../model/report.ts';
import { diffParts } from '../../proof/checker/diff-parts.ts';
import { type Ask, judgeStatement, noVerdict, reviewPass } from '../../proof/checker/review.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import type { Examination } from '../../proof/prove.ts';
import type { Member } from '../agents.ts';
import { invoke } from '../invoke.ts';
import type { Run } from '../run.ts';

const OUTPUT_CHARACTERS = 3000;

/** Once nothing else stands in the way, the checker judges the statements and then the diff. It can only take a pass away. */
export async function review(run: Run, turn: number, examined: Examination): Promise<Examination> {
  const { checker } = run.crew;
  const { evaluated, findings } = { evaluated: [...examined.evaluated], findings: [...examined.findings] };
  if (!checker || isOpposed(examined)) return examined;

  const paths = await unreviewedPaths(run);
  const hasCommands = evaluated.some(({ condition }) => !['judge', 'signal', 'checklist'].includes(condition.kind));
  const needsReview = paths.length > 0 && hasCommands;
  if (!needsReview && !evaluated.some(({ condition }) => condition.kind === 'judge')) return examined;

  run.record.append({ type: 'review.started', turn });
  const ask = asker(run, turn, checker);
  const diff = await diffParts(run.guard.snapshots, run.guard.checkpoint, run.files.tree, paths);
  const check = [
    ...evaluated.filter(({ status }) => status === 'holds').map(describe),
    ...findings.map(({ message }) => message),
  ];
  const brief = { goal: run.record.state.info.goal, check: check.join('\n'), ...diff };

  for (const [at, each] of evaluated.entries()) {
    if (each.condition.kind !== 'judge') continue;
    const answer = await judgeStatement(ask, each.condition.statement, brief);
    if ('problem' in answer) {
      evaluated[at] = { ...each, status: 'error', summary: 'the checker gave no verdict' };
      return { evaluated, findings: [...findings, noVerdict(answer)] };
    }
    const summary = answer.reason || `the checker finds it ${answer.pass}`;
    evaluated[at] = { ...each, status: answer.pass ? 'holds' : 'fails', summary };
  }
  if (needsReview && evaluated.every(({ status }) => status === 'holds')) findings.push(await reviewPass(ask, brief));
  return { evaluated, findings };
}

/** Whether something stands in the way of a pass, whatever the checker might say. */
export function isOpposed({ evaluated, findings }: Examination): boolean {
  const passing = evaluated.every(({ status }) => status === 'holds' || status === 'deferred');
  return !passing || findings.some(({ blocks }) => blocks);
}

/** The maker's changes that neither a person nor an earlier review has accepted. */
async function unreviewedPaths({ guard: { snapshots, origin, checkpoint }, files, touched }: Run): Promise<string[]> {
  const notTheirs = new Set((await snapshots.compare(origin, files.tree)).map(({ path }) => path));
  const changes = await snapshots.compare(checkpoint, files.tree);
  // What a check leaves behind, such as its report, is not the maker's. What it rewrites may be.
  return changes
    .filter(({ path, before }) => notTheirs.has(path) && (before || touched.has(path)))
    .map(({ path }) => path);
}

/** A checker that ends without a verdict, for no reason that would stop it again, is asked once more. */
function asker(run: Run, turn: number, member: Member): Ask {
  return async (prompt) => {
    for (let attempt = 1; ; attempt++) {
      const { verdict, cut, fault } = await invoke(run, { role: 'checker', member, turn, prompt });
      if (verdict) return verdict;
      if (attempt === 1 && !cut && (!fault || fault.kind === 'crash')) continue;
      return {
        problem: fault?.message ?? (cut ? `it was cut short ${CUTS[cut]}.` : 'twice it ended without one.'),
        cut,
        fault,
      };
    }
  };
}

function describe({ condition, summary, execution }: Evaluated): string {
  return `${condition.name}: ${summary}\n${execution?.output.slice(-OUTPUT_CHARACTERS) ?? ''}`.trimEnd();
}
