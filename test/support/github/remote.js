import { git, scratchFolder, writeFiles } from '../scratch.js';
import { startGitHub } from './server.js';

const ADDRESS = 'http://github.localhost/acme/shop.git';

/** Gives a repository an `origin` on a stand-in for GitHub. Git reaches it as a folder. */
export async function putOnGitHub(folder) {
  const remote = scratchFolder();
  git(remote, 'init', '-q', '--bare', '-b', 'main');
  git(folder, 'remote', 'add', 'origin', ADDRESS);
  git(folder, 'config', `url.${remote}.insteadOf`, ADDRESS);
  git(folder, 'push', '-q', 'origin', 'main');

  /** As somebody else would, from a clone of their own. */
  function pushAsOther(branch, files) {
    const clone = scratchFolder();
    git(clone, 'clone', '-q', '--branch', branch, remote, '.');
    writeFiles(clone, files);
    git(clone, 'add', '-A');
    git(clone, 'commit', '-qm', 'By somebody else');
    git(clone, 'push', '-q');
  }
  return { remote, hub: await startGitHub(remote), pushAsOther };
}
