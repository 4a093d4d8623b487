// One small project for each test runner. Its source has a number, `level`, and its quick tests each ask for one more.
// Its one slow test sleeps, and adds a line to the file that SUITE_LOG names, so that whole runs can be counted.

const range = (count) => Array.from({ length: count }, (_, at) => at + 1);

function javascript(script, header, call, manifest = {}) {
  const start = `${header}import assert from 'node:assert';\n`;
  return {
    check: 'npm test',
    runners: !script.startsWith('node'),
    paths: { source: 'level.js', quick: 'test/level.test.js', slow: 'test/slow.test.js', added: 'test/more.test.js' },
    files: {
      'package.json': JSON.stringify({ name: 'levels', type: 'module', scripts: { test: script }, ...manifest }),
    },
    source: (level) => `export const level = ${level};\n`,
    quick: (levels) =>
      `${start}import { level } from '../level.js';\n${levels.map((n) => `${call}('reaches ${n}', () => assert.ok(level >= ${n}));\n`).join('')}`,
    slow: (ms) => `${header}import { appendFileSync } from 'node:fs';
${call}('takes long', () => {
  appendFileSync(process.env.SUITE_LOG, 'whole\\n');
  return new Promise((resolve) => setTimeout(resolve, ${ms}));
});
`,
  };
}

function python(check) {
  const testCase = (body) =>
    `import os, time, unittest\nfrom level import level\n\nclass Test(unittest.TestCase):\n${body}`;
  return {
    check,
    needs: 'python',
    paths: { source: 'level.py', quick: 'test_level.py', slow: 'test_slow.py', added: 'test_more.py' },
    source: (level) => `level = ${level}\n`,
    quick: (levels) =>
      testCase(levels.map((n) => `    def test_reaches_${n}(self):\n        assert level >= ${n}\n`).join('')),
    slow: (ms) =>
      testCase(`    def test_takes_long(self):
        with open(os.environ['SUITE_LOG'], 'a') as log:
            log.write('whole\\n')
        time.sleep(${ms / 1000})
`),
  };
}

const go = {
  // Without -count, Go would replay the slow package whenever it can.
  check: 'go test -count=1 ./...',
  needs: 'go',
  paths: { source: 'level.go', quick: 'level_test.go', slow: 'slow_test.go', added: 'more_test.go' },
  files: { 'go.mod': 'module levels\n\ngo 1.27\n' },
  source: (level) => `package levels\n\nconst Level = ${level}\n`,
  quick: (levels) =>
    `package levels\n\nimport "testing"\n\n${levels.map((n) => `func TestReaches${n}(t *testing.T) {\n\tif Level < ${n} {\n\t\tt.Error("too low")\n\t}\n}\n`).join('')}`,
  slow: (ms) => `package levels

import ("os"; "testing"; "time")

func TestTakesLong(t *testing.T) {
	log, _ := os.OpenFile(os.Getenv("SUITE_LOG"), os.O_APPEND|os.O_WRONLY, 0)
	log.WriteString("whole\\n")
	time.Sleep(${ms} * time.Millisecond)
}
`,
};

const cargo = {
  check: 'cargo test',
  needs: 'rust',
  // Cargo stops at the first target that fails, so the slow one has to come first.
  paths: { source: 'src/lib.rs', quick: 'tests/level.rs', slow: 'tests/a_slow.rs', added: 'tests/more.rs' },
  files: {
    'Cargo.toml':
      '[package]\nname = "levels"\nversion = "0.1.0"\nedition = "2024"\n\n[lib]\ndoctest = false\ntest = false\n',
    'Cargo.lock': 'version = 4\n\n[[package]]\nname = "levels"\nversion = "0.1.0"\n',
  },
  source: (level) => `pub const LEVEL: u32 = ${level};\n`,
  quick: (levels) =>
    levels.map((n) => `#[test]\nfn reaches_${n}() {\n    assert!(levels::LEVEL >= ${n});\n}\n`).join(''),
  slow: (ms) => `use std::io::Write;

#[test]
fn takes_long() {
    let path = std::env::var("SUITE_LOG").unwrap();
    writeln!(std::fs::File::options().append(true).open(path).unwrap(), "whole").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(${ms}));
}
`,
};

function java(check, files) {
  const testClass = (name, body) =>
    `import java.nio.file.*;\nimport org.junit.jupiter.api.*;\n\nclass ${name} {\n${body}}\n`;
  const test = (name) => `src/test/java/${name}Test.java`;
  return {
    check,
    paths: { source: 'src/main/java/Level.java', quick: test('Level'), slow: test('Slow'), added: test('More') },
    files,
    source: (level) => `class Level {\n  static int now() { return ${level}; }\n}\n`,
    quick: (levels, name = 'Level') =>
      testClass(
        `${name}Test`,
        levels.map((n) => `  @Test void reaches${n}() { Assertions.assertTrue(Level.now() >= ${n}); }\n`).join(''),
      ),
    slow: (ms) =>
      testClass(
        'SlowTest',
        `  @Test void takesLong() throws Exception {
    Files.writeString(Path.of(System.getenv("SUITE_LOG")), "whole\\n", StandardOpenOption.APPEND);
    Thread.sleep(${ms});
  }
`,
      ),
  };
}

const JUNIT = '6.0.0';
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>levels</groupId><artifactId>levels</artifactId><version>1</version>
  <properties><maven.compiler.release>25</maven.compiler.release></properties>
  <dependencies><dependency>
    <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>${JUNIT}</version><scope>test</scope>
  </dependency></dependencies>
</project>
`;
const BUILD = `plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:${JUNIT}'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }
`;

export const SUITES = {
  node: javascript('node --test', "import { test } from 'node:test';\n", 'test'),
  jest: javascript('NODE_OPTIONS=--experimental-vm-modules jest -i', '', 'test', {
    jest: { transform: {}, testTimeout: 600_000 },
  }),
  vitest: javascript('vitest run --no-cache --testTimeout=0', "import { test } from 'vitest';\n", 'test'),
  mocha: javascript('c8 mocha --timeout 0', '', 'it'),
  pytest: python('python3 -m pytest -q'),
  unittest: python('python3 -m unittest'),
  go,
  cargo,
  maven: java('mvn -B test', { 'pom.xml': POM }),
  gradle: java('gradle test', { 'build.gradle': BUILD, 'settings.gradle': "rootProject.name = 'levels'\n" }),
};

/** The project at `level`, with a quick test for each level up to `tests`. */
export function filesOf({ paths, files, source, quick, slow }, { level, tests, sleepMs }) {
  return {
    ...files,
    '.gitignore': 'node_modules\ncoverage\n__pycache__\n.pytest_cache\ntarget\nbuild\n.gradle\n',
    [paths.source]: source(level),
    [paths.quick]: quick(range(tests)),
    [paths.slow]: slow(sleepMs),
  };
}

/** A scripted maker's steps, of which each makes one more test pass. */
export function oneLevelATurn({ paths, source }, turns) {
  return range(turns).map((level) => ({ write: { [paths.source]: source(level) } }));
}

/** The step that goes one level past the old tests, and adds a file with a test of that. */
export function withNewTest({ paths, source, quick }, level) {
  return { write: { [paths.source]: source(level), [paths.added]: quick([level], 'More') } };
}
