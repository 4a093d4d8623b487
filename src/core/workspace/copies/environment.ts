import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { cleanEnv, type Environment } from '../../process/environment.ts';
import { replaceFile } from '../../store/files.ts';
import type { Contents } from './contents.ts';
import type { Relocation } from './relocate.ts';

interface Place {
  slot: string;
  copy: string;
  root: string;
  contents: Contents;
  relocate: Relocation;
  bare?: boolean;
}

/** Donewhen's own variables name the project on purpose, and the shell sets the others itself. */
const LEFT_ALONE = /^(DONEWHEN_.*|OLDPWD|PWD|_|HOME|USERPROFILE|XDG_.*)$/i;
const PYTHON_PACKAGE = /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/;

/** The variables that must differ from this process's for tools to read and write the copy. */
export function environmentFor({ slot, copy, root, contents, relocate, bare }: Place): Environment {
  const ours = cleanEnv();
  const env: Environment = {};
  // A bare copy lacks the tools and packages that these variables name.
  for (const [name, value] of Object.entries(bare ? {} : ours)) {
    const moved = LEFT_ALONE.test(name) ? value : relocate.text(value);
    if (moved !== value) env[name] = moved;
  }
  // uv would install the copy into the person's environment.
  if (isAbsolute(ours.UV_PROJECT_ENVIRONMENT ?? '') && !env.UV_PROJECT_ENVIRONMENT) env.UV_NO_SYNC = '1';
  // Git would otherwise work on a repository that holds the state folder.
  if (!contents.repositories.includes('')) env.GIT_CEILING_DIRECTORIES = dirname(copy);
  if ([...contents.recorded.keys()].some((path) => PYTHON_PACKAGE.test(path))) {
    replaceFile(join(slot, 'python/sitecustomize.py'), siteCustomize(root, copy));
    env.PYTHONPATH = [join(slot, 'python'), env.PYTHONPATH ?? ours.PYTHONPATH].filter(Boolean).join(delimiter);
  }
  return env;
}

/**
 * An environment outside the project is not copied, and its editable installs name the person's folder. Python runs this
 * once it has read them, whichever environment a command picks. It then hands over to the module that it hides.
 */
function siteCustomize(root: string, copy: string): string {
  return `import os, sys


def aim_at_copy(root, copy):
    def moved(path):
        real = os.path.realpath(path) + os.sep
        if not os.path.isabs(path) or real.startswith(copy + os.sep) or not real.startswith(root + os.sep):
            return path
        there = os.path.normpath(copy + real[len(root):])
        return path if "site-packages" in there and not os.path.exists(there) else there

    here = os.path.dirname(__file__)
    sys.path[:] = [moved(path) for path in sys.path if path != here]
    for name, finder in list(sys.modules.items()):
        if name.startswith("__editable__") and hasattr(finder, "MAPPING"):
            finder.MAPPING.update({package: moved(path) for package, path in finder.MAPPING.items()})
            for paths in getattr(finder, "NAMESPACES", {}).values():
                paths[:] = map(moved, paths)


aim_at_copy(${JSON.stringify(root)}, ${JSON.stringify(copy)})
this = sys.modules.pop(__name__)
try:
    import sitecustomize
except ImportError:
    sys.modules[__name__] = this
`;
}
