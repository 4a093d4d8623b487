import { posix } from 'node:path';
import { parseManifest } from '../ecosystems/node.ts';
import { makeRecipes, readMakefile } from '../makefile.ts';

export type ReadFile = (path: string) => Promise<string | undefined>;

/** The files of a project, by their paths from the root. */
export interface Project {
  read: ReadFile;
  list(): Promise<string[]>;
}

/** What a launcher hands on to: shell lines, by way of these tasks and these files of recipes. */
interface Delegation {
  lines: { line: string; cwd: string }[];
  tasks: string[];
  files: string[];
}

const ACROSS_PACKAGES = /^(-r|--recursive|-ws|--workspaces?|-w|-F|--filter)(=|$)/;
const CHOOSES_PACKAGE = /^(-w|--workspace|-F|--filter)$/;

/** Follows `sh -c`, `make` and package managers one step. Anything else has no lines. */
export async function innerLines(words: string[], here: string, project: Project): Promise<Delegation> {
  const [program = '', ...args] = withWorkspacesAsOptions(words);
  const flag = args.findIndex((arg) => /^(-C|--prefix|--dir|--cwd)$/.test(arg));
  const cwd = flag < 0 ? here : posix.join(here, args[flag + 1] ?? '.');
  const names = args.filter(
    (arg, at) => !/^-|=/.test(arg) && !/^(-[CfwF]|--prefix|--dir|--cwd|--filter|--workspace)$/.test(args[at - 1] ?? ''),
  );

  if (/^(sh|bash|zsh)$/.test(program) && /^-\w*c$/.test(args[0] ?? '')) {
    return { lines: [{ line: args[1] ?? '', cwd: here }], tasks: [], files: [] };
  }
  if (/^g?make$/.test(program)) {
    const files = args.includes('-f') ? [posix.join(cwd, args[args.indexOf('-f') + 1] ?? '')] : [];
    const text = await readMakefile(cwd, project.read, files);
    return { lines: makeRecipes(text, names).map((line) => ({ line, cwd })), tasks: names, files };
  }

  const scripts = names.filter((name) => !/^run(-script)?$/.test(name));
  const isOrchestrator = /^(npm-run-all2?|run-[sp]|turbo|nx)$/.test(program);
  const tasks = isOrchestrator ? scripts : /^(npm|pnpm|yarn|bun)$/.test(program) ? scripts.slice(0, 1) : [];
  const spansPackages = tasks.length > 0 && (program === 'turbo' || args.some((arg) => ACROSS_PACKAGES.test(arg)));
  // Turbo also runs what the chosen packages depend on.
  const folders = spansPackages ? await packagesFor(isOrchestrator ? [] : args, cwd, project) : [cwd];
  const lines: Delegation['lines'] = [];
  for (const folder of tasks.length > 0 ? folders : []) {
    const manifest = (await project.read(posix.join(folder, 'package.json'))) ?? '';
    const found = tasks.flatMap((name) => scriptLines(manifest, name === 't' ? 'test' : name));
    lines.push(...found.map((line) => ({ line, cwd: folder })));
  }
  return { lines, tasks, files: [] };
}

/** Yarn has commands for what the other package managers have options for. */
function withWorkspacesAsOptions(words: string[]): string[] {
  const [program, command, ...rest] = words;
  if (program === 'yarn' && command === 'workspace') return [program, '--workspace', ...rest];
  if (program === 'yarn' && command === 'workspaces' && rest.includes('run'))
    return [program, '--workspaces', ...rest.slice(rest.indexOf('run'))];
  return words;
}

/** The folders of the packages that `args` choose by name or by path. For any other choice, all that it could mean. */
async function packagesFor(args: string[], cwd: string, { read, list }: Project): Promise<string[]> {
  const manifests = (await list()).filter((path) => path.endsWith('/package.json'));
  const all = [cwd, ...manifests.map(posix.dirname)];
  const words = args.flatMap((arg) => (arg.startsWith('--') ? arg.split('=') : arg));
  const wanted = words.filter((_, at) => CHOOSES_PACKAGE.test(words[at - 1] ?? ''));
  if (wanted.length === 0 || words.includes('--include-workspace-root')) return all;

  const names = await Promise.all(manifests.map(async (path) => parseManifest((await read(path)) ?? '').name));
  const chosen = wanted.map((word) =>
    manifests.filter((path, at) => names[at] === word || path === posix.join(cwd, word, 'package.json')),
  );
  return chosen.every((each) => each.length > 0) ? chosen.flat().map(posix.dirname) : all;
}

/** The shell lines that a package manager would run for this script. */
function scriptLines(manifest: string, name: string): string[] {
  const scripts = Object(parseManifest(manifest).scripts);
  return [`pre${name}`, name, `post${name}`].map((key) => scripts[key]).filter((line) => typeof line === 'string');
}
