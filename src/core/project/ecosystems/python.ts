import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { namesIn, textOf } from '../../store/files.ts';
import { type Ecosystem, has, upwardsFrom } from './folder.ts';

const SETTINGS = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'requirements.txt', 'requirements-dev.txt', 'Pipfile'];
const TEST_FILE = /^(?:test_.*|.*_test|conftest)\.py$/;

const MANAGERS = [
  { lock: 'uv.lock', run: 'uv run', setup: 'uv sync --frozen' },
  { lock: 'poetry.lock', run: 'poetry run', setup: 'poetry install' },
  { lock: 'pdm.lock', run: 'pdm run', setup: 'pdm sync' },
  { lock: 'Pipfile.lock', run: 'pipenv run', setup: 'pipenv sync --dev' },
];

export const python: Ecosystem = (folder, platform) => {
  const settings = SETTINGS.map((name) => textOf(folder, name)).join('\n');
  const hasTests = has(folder, 'pytest.ini') || /\bpytest\b/.test(settings) || hasTestFiles(folder);
  if (!hasTests && !has(folder, 'setup.py', ...SETTINGS)) return {};

  const manager = MANAGERS.find(({ lock }) => upwardsFrom(folder).some((above) => has(above, lock)));
  const tool = (name: string) => (manager ? `${manager.run} ${name}` : moduleCommand(folder, name, platform));
  const uses = (name: string, ...files: string[]) => has(folder, ...files) || settings.includes(name);
  const ruff = uses('ruff', 'ruff.toml', '.ruff.toml');
  return {
    test: hasTests ? tool('pytest') : undefined,
    lint: ruff ? `${tool('ruff')} check .` : uses('flake8', '.flake8') ? tool('flake8') : undefined,
    types: uses('mypy', 'mypy.ini', '.mypy.ini') ? `${tool('mypy')} .` : undefined,
    coverage: hasTests && uses('pytest-cov') ? `${tool('pytest')} --cov` : undefined,
    setup: manager?.setup,
  };
};

function hasTestFiles(folder: string): boolean {
  const holdsTests = (place: string) => namesIn(place).some((name) => TEST_FILE.test(name));
  const testFolders = ['tests', 'test'].map((name) => join(folder, name));
  const below = testFolders.flatMap((place) =>
    namesIn(place)
      .slice(0, 50)
      .map((name) => join(place, name)),
  );
  return [folder, ...testFolders, ...below].some(holdsTests);
}

/** `python -m` is preferred, since it lets tests import from the folder without the project being installed. */
function moduleCommand(folder: string, name: string, platform: NodeJS.Platform): string {
  // A `.venv` joins the PATH of every check.
  if (has(folder, '.venv/pyvenv.cfg')) return `python -m ${name}`;
  const venv = ['venv', 'env'].find((candidate) => has(folder, `${candidate}/pyvenv.cfg`));
  if (venv) return `${platform === 'win32' ? `${venv}\\Scripts\\python` : `${venv}/bin/python`} -m ${name}`;

  const onPath = (program: string) => which.sync(program, { nothrow: true });
  const program = onPath(name);
  // These installers give a tool a Python of its own, so the one on the PATH cannot import it.
  if (program && (name !== 'pytest' || /[\\/](?:pipx|uv|Cellar)[\\/]/.test(realpathSync(program)))) return name;
  const interpreters = platform === 'win32' ? ['python', 'py'] : ['python3', 'python'];
  return `${interpreters.find(onPath) ?? interpreters[0]} -m ${name}`;
}
