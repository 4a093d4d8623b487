import type { Requirement } from '../../model/check.ts';
import { clip } from '../../model/format.ts';
import { pathInRoot } from '../../process/paths.ts';
import type { Base } from '../base.ts';
import type { Candidate } from '../comparison.ts';

const MOST_REQUIREMENTS = 50;

/**
 * A checker's requirements, keeping only the evidence that is real: one of the tests that fail on the base and pass now,
 * a line that exists, or a file that the work deleted.
 */
export function withRealEvidence(
  { base, candidate }: { base: Base; candidate: Candidate },
  requirements: Requirement[],
  tests: string[],
): Promise<Requirement[]> {
  const unmetFirst = requirements.toSorted((a, b) => Number(a.met) - Number(b.met));
  const kept = new Set(unmetFirst.slice(0, MOST_REQUIREMENTS));
  return Promise.all(
    requirements
      .filter((each) => kept.has(each))
      .map(async ({ text, met, test, ...place }) => ({
        text: clip(text, 300),
        met,
        test: met && test ? tests.find((name) => name === test) : undefined,
        ...(await realPlace(base, candidate, place)),
      })),
  );
}

/** What keeps these requirements from confirming a goal, if anything does. */
export function lackOfEvidence(requirements: Requirement[]): string | undefined {
  if (requirements.length === 0) return 'listed no requirement';
  const bare = requirements.find(({ test, file }) => !test && !file);
  return bare && `gave no test or line that exists for "${bare.text}"`;
}

async function realPlace({ snapshots, site, tree }: Base, candidate: Candidate, { file, line }: Partial<Requirement>) {
  for (const folder of file ? new Set([site.root, site.folder]) : []) {
    const path = pathInRoot(site.root, folder, file ?? '');
    if (!path) continue;
    const text = await snapshots.readFile(candidate.tree, path);
    if (text && line && line > 0 && line <= `${text}`.trimEnd().split('\n').length) return { file: path, line };
    if (!text && (await snapshots.readFile(tree, path))) return { file: path };
  }
  return {};
}
