import type { Tree } from './end.ts';

const trees = new Set<Tree>();

/**
 * Ctrl-Z reaches only this process, since each child has a session of its own. An agent would go on spending with
 * nothing to meter it, so the tree is suspended and resumed along with us, until the result is called.
 */
export function suspendAlong(tree: Tree): () => void {
  if (process.platform === 'win32') return () => {};
  if (trees.size === 0) process.on('SIGTSTP', suspend).on('SIGCONT', resume);
  trees.add(tree);
  return () => {
    trees.delete(tree);
    if (trees.size === 0) process.off('SIGTSTP', suspend).off('SIGCONT', resume);
  };
}

function suspend(): void {
  // The second round catches what was forked during the first.
  for (const tree of [...trees, ...trees]) tree.signal('SIGSTOP');
  process.kill(process.pid, 'SIGSTOP');
}

function resume(): void {
  for (const tree of trees) tree.signal('SIGCONT');
}
