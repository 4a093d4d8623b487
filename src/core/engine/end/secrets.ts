import { commandCondition } from '../../config/defaults.ts';
import type { Failure } from '../../model/check.ts';
import { commandEnv } from '../../process/shell.ts';
import type { Evaluated } from '../../proof/conditions/kind.ts';
import { isCommitted, runSecrets } from '../../workspace/env-secrets.ts';
import type { Attempt } from '../run.ts';

/**
 * For work that is to be committed: a condition that fails if the work holds a secret of the environment or of a `.env`
 * file. It comes before the commit, because a later one that took the secret out would leave it in the history.
 */
export async function findLeakedSecrets({ run, files, baseline }: Attempt): Promise<Evaluated[]> {
  if (!run.commits) return [];
  const { info, start, pullRequests } = run.record.state;
  const { snapshots, latest, touched } = files;
  const head = pullRequests?.at(-1)?.head;
  const secrets = await runSecrets({ ...info, start }, commandEnv(info.folder, info.root, run.loop.env));

  const failures = new Map<string, Failure>();
  for (const { path, before, after } of await snapshots.compare(head?.tree ?? baseline.accepted, latest.tree)) {
    // A new file that only a check wrote is not committed.
    if (!after || !(before || touched.has(path))) continue;
    const content = await snapshots.read(after);
    for (const [secret, name] of [...secrets].filter(([secret]) => content.includes(secret))) {
      const wasThere = before && (await snapshots.read(before)).includes(secret);
      if (wasThere || (await isCommitted(info.root, head?.commit ?? 'HEAD', secret))) continue;
      const message = `It holds the value of ${name}. Read that from the environment, or use a made-up value.`;
      failures.set(`${name} ${path}`, { name: path, message });
    }
  }
  if (failures.size === 0) return [];
  const condition = { ...commandCondition(''), name: 'no secret in the commit' };
  return [
    { condition, status: 'fails', summary: 'a secret would be committed', failures: [...failures.values()], ms: 0 },
  ];
}
