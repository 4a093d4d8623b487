import type { Claim, Ruling } from '../claim.ts';
import { audit } from '../seen/audit.ts';
import type { Trial } from '../trial.ts';

/**
 * Exit 0 proves nothing unless the tests ran. If they did in one version of the originals and not in the other, the
 * cause lies in what differs, which is for the next rule to say.
 */
export function testsRan(trial: Trial, { evaluated, onOriginals, originals, scope }: Claim): Ruling {
  const makers = originals.length > 0 ? audit(trial, evaluated, scope, 'makers') : onOriginals;
  return onOriginals.doubt && makers.doubt ? { evaluated: onOriginals } : undefined;
}
