import { posix } from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';
import { parse as parseToml } from 'smol-toml';
import { parseManifest } from '../project/ecosystems/node.ts';
import type { Installed } from '../workspace/installed-versions.ts';
import type { Base } from './base.ts';
import type { Comparison } from './comparison.ts';

const LISTS_WHAT_IS_INSTALLED =
  /(^|\/)(package-lock\.json|pnpm-lock\.yaml|(yarn|bun|uv|poetry|pdm|Pipfile)\.lock|patches\/.+)$/;
const REQUIREMENTS = /(^|\/)requirements[^/]*\.txt$/;
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml)$/;
const LISTS = /(?<=(dependencies|overrides|resolutions)"?\s{0,9}[:=]\s{0,9}[[{])(?:"[^"\n]*"|[^\]}"])*/gi;
/** One with a marker or a URL does not match: whether it applies here is for the installer to say. */
const REQUIREMENT =
  /^([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?((?:\s*,?\s*(?:[<>]=?|[=~!]=)\s*[\w.*+!]+)*)\)?[\s\\]*(?:#.*)?$/i;

/** A package that a manifest asks for. */
interface Dependency {
  name: string;
  /** The versions that will do, as they are written and as a range of npm's. No range: any version will. */
  wanted: string;
  range: string | null;
  /** Many who work on the project do not install it. */
  isOptional: boolean;
}

/** Whether the project's declared dependencies differ from the base's, so that they have to be installed again. */
export async function changesDependencies(base: Base, tree: string): Promise<boolean> {
  const changes = await base.snapshots.compare(base.tree, tree);
  if (changes.some(({ path }) => LISTS_WHAT_IS_INSTALLED.test(path))) return true;
  const manifests = await changedManifests(base, tree);
  return manifests.some(({ path, before, after }) => entriesIn(path, before) !== entriesIn(path, after));
}

/**
 * Says of each dependency that the work added or changed how it differs from what is installed. `folders` are those that
 * the check runs in. Cargo, Go and Maven fetch what is declared whenever they build, so they cannot disagree.
 */
export async function uninstalledDependencies(
  { base, candidate }: Comparison,
  folders: ReadonlySet<string>,
): Promise<string[]> {
  const disagreements: string[] = [];
  for (const { path, before, after } of await changedManifests(base, candidate.tree)) {
    const isChecked = [...folders].some((folder) => posix.join(folder, posix.basename(path)) === path);
    const installed = candidate.installedFor(path, isChecked);
    if (!installed) continue;
    const old = dependenciesIn(path, before);
    const required = old.filter(({ isOptional }) => !isOptional);
    // Then the packages are kept somewhere else, such as in a container.
    if (required.length > 0 && !required.some(({ name }) => installed(name))) continue;
    for (const dependency of dependenciesIn(path, after)) {
      const { name, wanted } = dependency;
      const isOld = old.some((each) => each.name === name && each.wanted === wanted);
      const instead = isOld ? undefined : installedInstead(dependency, installed);
      if (instead) disagreements.push(`${path} asks for ${`${name} ${wanted}`.trim()}, but ${instead} is installed`);
    }
  }
  return disagreements;
}

function installedInstead({ name, range, isOptional }: Dependency, installed: Installed): string | undefined {
  const version = installed(name);
  if (version === undefined) return isOptional ? undefined : 'none';
  // The two ecosystems order a pre-release differently, so one is given the benefit of the doubt.
  const isRelease = /^\d+(\.\d+){0,2}$/.test(version);
  return range && isRelease && !satisfies(threeNumbers(version), range) ? version : undefined;
}

async function changedManifests({ snapshots, tree: origin }: Base, tree: string) {
  const manifests: { path: string; before: string; after: string }[] = [];
  for (const { path } of await snapshots.compare(origin, tree)) {
    if (!REQUIREMENTS.test(path) && !MANIFEST.test(path)) continue;
    const read = async (from: string) => new TextDecoder().decode((await snapshots.readFile(from, path)) ?? undefined);
    manifests.push({ path, before: await read(origin), after: await read(tree) });
  }
  return manifests;
}

/** Every entry of every list that bears on what gets installed, as one text in which order and spacing do not count. */
function entriesIn(path: string, text: string): string {
  const lists = REQUIREMENTS.test(path) ? text : (text.match(LISTS) ?? []).join();
  return lists
    .split(/[,\n]/)
    .map((entry) => entry.replace(/\s|(?<!\S)#.*/g, ''))
    .filter(Boolean)
    .sort()
    .join();
}

function dependenciesIn(path: string, text: string): Dependency[] {
  if (REQUIREMENTS.test(path)) return requirements(text.split('\n'), posix.basename(path) !== 'requirements.txt');
  if (path.endsWith('.toml')) return pythonDependencies(text);
  const manifest = parseManifest(text);
  return ['dependencies', 'devDependencies', 'optionalDependencies'].flatMap((list) =>
    Object.entries(manifest[list] ?? {}).map(([name, versions]) => {
      const wanted = String(versions);
      return { name, wanted, range: validRange(wanted), isOptional: list === 'optionalDependencies' };
    }),
  );
}

function pythonDependencies(text: string): Dependency[] {
  try {
    const { project, 'dependency-groups': groups } = parseToml(text);
    const { dependencies = [], 'optional-dependencies': extras } = Object(project);
    const optional = [...Object.values(extras ?? {}), ...Object.values(groups ?? {})].flat();
    return [...requirements(dependencies, false), ...requirements(optional, true)];
  } catch {
    // A manifest that cannot be read asks for nothing.
    return [];
  }
}

function requirements(lines: unknown[], isOptional: boolean): Dependency[] {
  return lines.flatMap((line) => {
    const [, name, wanted = ''] = REQUIREMENT.exec(String(line).trim()) ?? [];
    if (!name) return [];
    const range = validRange(wanted.replace(/\s/g, '').split(',').map(asRange).join(' '));
    return { name, wanted: wanted.trim(), range, isOptional };
  });
}

/** One of Python's version clauses as a range of npm's. One that has no counterpart allows any version. */
function asRange(clause: string): string {
  const [, operator, version = '', wildcard] = /^([<>]=?|[=~]=)(\d+(?:\.\d+){0,2})(\.\*)?$/.exec(clause) ?? [];
  if (!operator) return '*';
  if (wildcard) return `${version}.x`;
  if (operator === '~=') return `>=${threeNumbers(version)} ${version.replace(/\d+$/, 'x')}`;
  return operator.replace('==', '=') + threeNumbers(version);
}

function threeNumbers(version: string): string {
  return [...version.split('.').map(Number), 0, 0].slice(0, 3).join('.');
}
