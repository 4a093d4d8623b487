import { detectCommands } from './detect.ts';
import { has, upwardsFrom } from './ecosystems/folder.ts';
import { makeTargets } from './ecosystems/make.ts';
import { packageScripts } from './ecosystems/node.ts';

/** The files that show a kind of project, and what runs its code. */
const INTERPRETERS: [files: string[], commands: string[]][] = [
  [['package.json'], ['node']],
  [['tsconfig.json'], ['tsc', 'tsx', 'npx tsx']],
  [
    ['deno.json', 'deno.jsonc'],
    ['deno run', 'deno eval'],
  ],
  [
    ['bun.lock', 'bun.lockb'],
    ['bun -e', 'bun test'],
  ],
  [
    ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'pytest.ini'],
    ['python', 'pytest'],
  ],
  [['uv.lock'], ['uv run python']],
  [['poetry.lock'], ['poetry run python']],
  [
    ['go.mod', 'go.work'],
    ['go run', 'go test', 'go build', 'go vet', 'go doc', 'go fmt', 'gofmt'],
  ],
  [['Cargo.toml'], ['cargo run', 'cargo test', 'cargo check', 'cargo build', 'cargo fmt', 'cargo clippy']],
  [
    ['pom.xml', 'build.gradle', 'build.gradle.kts'],
    ['java', 'javac'],
  ],
  [['Gemfile'], ['ruby']],
  [['composer.json'], ['php']],
];

const CHECKING_TASK = /(^|[ :_-])(tests?|lint|types?|typecheck|tsc|check|build|compile|format|fmt|coverage)([:_-]|$)/;
const PUBLISHING_TASK = /deploy|publish|release|upload|push/;

/** What runs the code of the project in `folder`, with any program given to it. */
export function interpretersOf(folder: string): string[] {
  const folders = upwardsFrom(folder);
  return INTERPRETERS.flatMap(([files, commands]) => (folders.some((each) => has(each, ...files)) ? commands : []));
}

/** The project's own commands for testing, linting, types, building and formatting. */
export function checkingCommandsOf(folder: string): string[] {
  const { setup, ...detected } = detectCommands(folder);
  return [
    ...Object.values(detected).filter((command) => command !== undefined),
    ...tasksOf(folder).filter((task) => CHECKING_TASK.test(task) && !PUBLISHING_TASK.test(task)),
  ];
}

/** The commands that run the project's package scripts and make targets. */
export function tasksOf(folder: string): string[] {
  return [...packageScripts(folder).keys(), ...makeTargets(folder).map((target) => `make ${target}`)];
}
