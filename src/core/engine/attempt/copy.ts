import { join, relative } from 'node:path';
import type { Condition } from '../../config/schema.ts';
import { Refusal } from '../../model/refusal.ts';
import type { CheckOptions } from '../../proof/conditions/evaluate.ts';
import { evaluateAll } from '../../proof/conditions/evaluate.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import type { Copy } from '../../workspace/copies/pool.ts';
import type { CopyRequest, CopyResult } from '../../workspace/copies/update.ts';
import type { Attempt } from '../run.ts';

/** The project does not work in a copy. `cause` is a clause that says why. */
export class CannotCopy extends Refusal {
  override readonly cause: string;

  constructor(cause: string) {
    const advice = 'Add `setup` to the loop, with the command that makes a fresh checkout work.';
    super('no-copy', `This project cannot be run in a copy: ${cause}. ${advice}`);
    this.cause = cause;
  }
}

/** A copy of an attempt's folder, which can be given any tree. */
export interface AttemptCopy {
  update(tree: string, options?: Pick<CopyRequest, 'bare' | 'omit'>): Promise<CopyResult>;
  evaluate(tree: string, conditions: readonly Condition[], options: CheckOptions): Promise<Evaluated[]>;
}

/** These tools replay a result by the inputs that they were told of, which may omit the tests. */
export const WITHOUT_REPLAYS = { TURBO_FORCE: 'true', NX_SKIP_NX_CACHE: 'true' };

/** `omit` are ignored files that only a tree which holds them may have. */
export function copyOf({ run, files, site }: Attempt, copy: Copy, omit: string[] = []): AttemptCopy {
  const update: AttemptCopy['update'] = (tree, options) =>
    copy
      .update({
        source: files.snapshots,
        files: files.latest,
        tree,
        ...options,
        withoutEnvFiles: run.record.state.info.withoutEnvFiles,
        signal: run.control.cancelled,
        onProgress: (done, total) => run.record.append({ type: 'copy.progress', done, total }),
      })
      .catch((error) => {
        throw error instanceof Refusal && error.code === 'no-copy' ? new CannotCopy(error.message) : error;
      });

  return {
    update,
    async evaluate(tree, conditions, options) {
      const { env } = await update(tree, { omit });
      const there = {
        root: copy.path,
        folder: join(copy.path, relative(site.root, site.folder)),
        standsFor: site.root,
      };
      return evaluateAll(
        conditions,
        { ...site, ...there, env: { ...WITHOUT_REPLAYS, ...env, ...run.loop.env } },
        options,
      );
    },
  };
}
