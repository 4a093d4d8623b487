import { execaSync } from 'execa';
import { setUpEditor } from '../../support/editor.js';
import { projectRoot } from '../../support/tools.js';

export default function globalSetup() {
  setUpEditor();
  packageExtension();
}

/** The tests drive what people install: the .vsix, built afresh. */
export function packageExtension() {
  execaSync('npm', ['run', 'package'], { cwd: projectRoot });
}
