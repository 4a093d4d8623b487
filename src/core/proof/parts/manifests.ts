import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, parse as parseJson } from 'jsonc-parser';
import { parse as parseToml, stringify } from 'smol-toml';
import type { FileRole } from '../originals/roles.ts';
import type { SharedFile } from './shared-file.ts';

type Keys = Partial<Record<FileRole, string[]>>;
type Table = Record<string, unknown>;

const PACKAGE_JSON: Keys = {
  script: ['scripts', 'config', 'wireit', 'workspaces'],
  runner: ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'babel'],
  static: ['eslintConfig', 'eslintIgnore', 'prettier', 'xo', 'standard', 'stylelint'],
};

const PYPROJECT: Keys = {
  script: ['tool.tox', 'tool.poe', 'tool.pdm.scripts', 'tool.hatch.envs'],
  runner: ['tool.pytest', 'tool.coverage', 'project.entry-points.pytest11'],
  static: ['tool.ruff', 'tool.mypy', 'tool.pyright', 'tool.pylint', 'tool.black', 'tool.isort', 'tool.flake8'],
};

const CARGO: Keys = {
  test: ['test'],
  runner: [
    ...['package.autotests', 'lib.test', 'lib.doctest', 'lib.harness', 'features.default'],
    ...['profile.test', 'profile.dev', 'workspace.members', 'workspace.default-members', 'workspace.exclude'],
  ],
  static: ['lints', 'workspace.lints'],
};

export const packageJson: SharedFile = {
  pattern: /(^|\/)package\.json$/,
  graft(current, original, roles) {
    const [now, before] = [current, original].map((text): Table => parseJson(text.replace(/^\uFEFF/, '')) ?? {});
    return keysFor(PACKAGE_JSON, roles)
      .filter((key) => !isDeepStrictEqual(now?.[key], before?.[key]))
      .reduce((text, key) => applyEdits(text, modify(text, [key], before?.[key], {})), current);
  },
};

export const pyproject = tomlFile(/(^|\/)pyproject\.toml$/, PYPROJECT);
export const cargoToml = tomlFile(/(^|\/)Cargo\.toml$/, CARGO);

export const setupCfg: SharedFile = {
  pattern: /(^|\/)setup\.cfg$/,
  graft(current, original, roles) {
    const names = keysFor(
      { runner: ['tool:pytest', 'coverage:'], static: ['flake8', 'mypy', 'isort', 'pycodestyle'] },
      roles,
    );
    const sections = (text: string, guarded: boolean) =>
      text.split(/^(?=\[)/m).filter((section) => names.some((name) => section.startsWith(`[${name}`)) === guarded);
    const [now, before] = [current, original].map((text) => sections(text, true).map((section) => section.trim()));
    return isDeepStrictEqual(now, before)
      ? current
      : [...sections(current, false), ...sections(original, true)].join('\n');
  },
};

function tomlFile(pattern: RegExp, keys: Keys): SharedFile {
  return {
    pattern,
    graft(current, original, roles) {
      const [now, before] = [current, original].map((text): Table => parseToml(text.replace(/^\uFEFF/, ''))) as [
        Table,
        Table,
      ];
      const differing = keysFor(keys, roles)
        .map((key) => key.split('.'))
        .filter((path) => !isDeepStrictEqual(valueAt(now, path), valueAt(before, path)));
      if (differing.length === 0) return current;
      const grafted = differing.reduce((table, path) => withValue(table, path, valueAt(before, path)), now);
      // Printing drops comments, so the original's own text is used whenever it says the same.
      return stringify(grafted) === stringify(before) ? original : stringify(grafted);
    },
  };
}

function keysFor(keys: Keys, roles: readonly FileRole[]): string[] {
  return roles.flatMap((role) => keys[role] ?? []);
}

function valueAt(table: Table, path: string[]): unknown {
  return path.reduce<unknown>((value, key) => (value as Table | undefined)?.[key], table);
}

/** A copy with one value replaced. `undefined` removes it, and any table that it leaves empty. */
function withValue(table: Table, [key = '', ...rest]: string[], value: unknown): Table {
  const inner = rest.length > 0 ? withValue((table[key] ?? {}) as Table, rest, value) : value;
  const copy = { ...table, [key]: inner };
  if (inner === undefined || (rest.length > 0 && Object.keys(inner as Table).length === 0)) delete copy[key];
  return copy;
}
