import { homedir } from 'node:os';
import { isAbsolute, join, relative } from 'node:path';
import type { Environment } from '../process/environment.ts';
import { probe } from '../process/probe.ts';
import { namesIn, textOf } from '../store/files.ts';
import { has, upwardsFrom } from './ecosystems/folder.ts';
import { parseManifest } from './ecosystems/node.ts';

/** Where a project's package managers write and download, as they are set up on this machine. */
export interface PackageSources {
  caches: string[];
  hosts: string[];
}

interface Asking {
  /** The lines that a command prints in the project, or none if it fails. */
  ask(...argv: string[]): Promise<string[]>;
  /** A file of the project, or nothing. */
  read(name: string): string;
  env: Environment;
  home: string;
}

/** Gives absolute paths and URLs. Any other answer, such as `undefined` or `direct`, is passed over. */
type Manager = (asking: Asking) => (string[] | Promise<string[]>)[];

const PYTHON = process.platform === 'win32' ? 'python' : 'python3';
/** pip keeps the host of PyPI's files apart from its index, and has no command that prints it. */
const PIP_DEFAULTS =
  'from pip._internal.models.index import PyPI; print(PyPI.simple_url); print("https://" + PyPI.file_storage_domain)';

const GRADLE_SCRIPTS = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

const npm: Manager = ({ ask }) => [
  ask('npm', 'config', 'list', '--json').then((lines) =>
    Object.entries(parseManifest(lines.join(''))).flatMap(([key, value]) =>
      /^(cache|(@.+:)?registry)$/.test(key) ? String(value) : [],
    ),
  ),
];

const pnpm: Manager = ({ ask }) => [ask('pnpm', 'store', 'path'), ask('pnpm', 'config', 'get', 'registry')];

const yarn: Manager = ({ ask, read }) =>
  read('yarn.lock').includes('__metadata:')
    ? ['globalFolder', 'cacheFolder', 'npmRegistryServer'].map((key) => ask('yarn', 'config', 'get', key))
    : [ask('yarn', 'cache', 'dir'), ask('yarn', 'config', 'get', 'registry')];

const pip: Manager = ({ ask }) => [
  ask(PYTHON, '-m', 'pip', 'cache', 'dir'),
  ask(PYTHON, '-m', 'pip', 'config', 'list').then(async (settings) => {
    const urls = settings.filter((line) => line.includes('index-url=')).flatMap((line) => urlsIn(line));
    const isReplaced = settings.some((line) => line.includes('.index-url='));
    return isReplaced ? urls : [...urls, ...(await ask(PYTHON, '-I', '-c', PIP_DEFAULTS))];
  }),
];

const uv: Manager = ({ ask, read }) => [ask('uv', 'cache', 'dir'), urlsIn(read('uv.lock'))];

const go: Manager = ({ ask }) => [
  ask('go', 'env', 'GOCACHE', 'GOMODCACHE'),
  ask('go', 'env', 'GOPROXY', 'GOSUMDB').then(([proxies = '', sums = 'off']) => [
    ...urlsIn(proxies),
    ...(sums === 'off' ? [] : [urlsIn(sums)[0] ?? `https://${sums.split('+')[0]}`]),
  ]),
  ask('go', 'env', 'GOPATH').then((paths) => paths.map((path) => join(path, 'pkg/sumdb'))),
];

/** Cargo has no stable command for its settings. It names a folder for each index, and notes there where crates are. */
const cargo: Manager = ({ env, home }) => {
  const own = env.CARGO_HOME || join(home, '.cargo');
  const indexes = join(own, 'registry/index');
  return [
    [join(own, 'registry'), join(own, 'git')],
    ...namesIn(indexes).map((name) => [
      `https://${name.replace(/-\w+$/, '')}`,
      String(parseManifest(textOf(join(indexes, name), 'config.json')).dl),
    ]),
  ];
};

/**
 * Maven's debug log names the repositories in force, the default one too, and no plugin is bound to `pre-clean`. That
 * fails until a parent POM has been downloaded, so its settings are read as well.
 */
const maven: Manager = ({ ask, read, home }) => {
  const settings = textOf(home, '.m2/settings.xml');
  // Where a project publishes to is no source of packages.
  const declared = `${settings}${read('pom.xml')}`.replace(/<!--.*?-->|<(distributionManagement)>.*?<\/\1>/gs, '');
  const named = declared.match(/<(mirror|repository|pluginRepository)>.*?<\/\1>/gs) ?? [];
  const local = /<localRepository>(.*?)</.exec(settings)?.[1]?.replace(/\$\{user\.home\}/, home);
  const inForce = ask('mvn', '--batch-mode', '--offline', '--non-recursive', '-X', 'pre-clean').then((lines) =>
    lines.filter((line) => line.startsWith('[DEBUG] Repositories (')).flatMap((line) => urlsIn(line)),
  );
  return [[local ?? join(home, '.m2/repository')], urlsIn(named.join(' ')), inForce];
};

/** Gradle has to run the whole build script to answer, so that is read. Its home also holds scripts, which are left out. */
const gradle: Manager = ({ read, env, home }) => {
  const own = env.GRADLE_USER_HOME || join(home, '.gradle');
  const scripts = GRADLE_SCRIPTS.map(read).join('\n');
  const named = scripts.match(/\bmaven\s*(\([^)]*\)|\{[^}]*\})/g) ?? [];
  return [['caches', 'daemon', 'native', 'wrapper', '.tmp'].map((name) => join(own, name)), urlsIn(named.join(' '))];
};

const MANAGERS: [files: string[], manager: Manager][] = [
  [['package.json'], npm],
  [['pnpm-lock.yaml'], pnpm],
  [['yarn.lock'], yarn],
  [['bun.lock', 'bun.lockb'], ({ ask }) => [ask('bun', 'pm', 'cache')]],
  [['pyproject.toml', 'setup.py', 'requirements.txt'], pip],
  [['uv.lock'], uv],
  [['poetry.lock'], ({ ask }) => [ask('poetry', 'config', 'cache-dir')]],
  [['go.mod', 'go.work'], go],
  [['Cargo.toml'], cargo],
  [['pom.xml'], maven],
  [GRADLE_SCRIPTS, gradle],
];

export async function findPackageSources(folder: string, env: Environment): Promise<PackageSources> {
  const home = env.HOME || homedir();
  const ask = async (...argv: string[]) => {
    const { exitCode, stdout } = await probe(argv, env, folder);
    return exitCode === 0 ? stdout.split(/\r?\n/) : [];
  };
  const asked = MANAGERS.flatMap(([files, manager]) => {
    const place = upwardsFrom(folder).find((each) => has(each, ...files));
    return place ? manager({ ask, read: (name) => textOf(place, name), env, home }) : [];
  });
  const answers = (await Promise.all(asked)).flat();
  // A project's own settings can name any folder as a cache, and one that holds the home folder is none.
  const isCache = (path: string) => isAbsolute(path) && /^\.\.|^[a-z]:/i.test(relative(path, home));
  return {
    caches: [...new Set(answers.filter(isCache))],
    hosts: [...new Set(answers.filter((each) => !isAbsolute(each)).flatMap((url) => URL.parse(url)?.hostname || []))],
  };
}

function urlsIn(text: string): string[] {
  return text.match(/https?:\/\/[^\s"'<,|\\]+/g) ?? [];
}
