/** Small projects for the real runners. Each `mixed` suite has two passing tests, a skipped one and two failing ones. */

const source = `exports.add = (a, b) => a + b;
exports.boom = () => { throw new Error('kaboom'); };
`;

/** What a test of a test tool prints: none of it is this run's result. */
const NOISE = [
  'FAIL something',
  'not ok 1 - inner',
  '1..1',
  '--- FAIL: TestInner (0.00s)',
  'Tests:       1 failed, 1 total',
  '1 failed, 2 passed in 0.01s',
  'test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out',
].join('\n');
const noise = JSON.stringify(NOISE);

function javascript(header, { equal = (a, b) => `assert.strictEqual(${a}, ${b})`, extension = 'js' } = {}) {
  return {
    'package.json': '{ "name": "sample" }',
    'lib.js': source,
    [`test/mixed.test.${extension}`]: `${header}
describe('math', () => {
  it('adds', () => { ${equal('lib.add(1, 2)', 3)}; });
  describe('deep', () => {
    it('adds # wrongly', () => {
      ${equal('lib.add(1, 2)', 4)};
    });
  });
  it.skip('waits', () => {});
  it('throws', () => {
    lib.boom();
  });
});
it('stands alone', () => {});
`,
    [`test/noisy.test.${extension}`]: `${header}
it('is quiet', () => {});
it('logs', () => { console.log(${noise}); });
`,
    [`test/broken.test.${extension}`]: `${header}\nthrow new Error('cannot load');\n`,
    [`test/exits.test.${extension}`]: `${header}
it('starts', () => {});
it('leaves', () => { process.exit(0); });
it('never runs', () => {});
`,
  };
}

const required = "const assert = require('node:assert'), lib = require('../lib.js');";
const expecting = (a, b) => `expect(${a}).toBe(${b})`;

export const nodeProject = javascript(`${required} const { describe, it } = require('node:test');`);
export const mochaProject = {
  ...javascript(required),
  'test/flaky.test.js':
    "let n = 0; it('settles', function () { this.retries(2); if (n++ < 1) throw new Error('x'); });",
  'test/hook.test.js': "describe('db', () => { before(() => { throw new Error('no db'); }); it('reads', () => {}); });",
};
export const jestProject = {
  ...javascript(required, { equal: expecting }),
  'test/flaky.test.js': `jest.retryTimes(2, { logErrorsBeforeRetry: true });
let n = 0; it('settles', () => { expect(n++).toBe(1); }); it.todo('later');`,
};
export const vitestProject = {
  ...javascript("import { describe, expect, it } from 'vitest'; import lib from '../lib.js';", {
    equal: expecting,
    extension: 'mjs',
  }),
  'test/flaky.test.mjs': `import { expect, it } from 'vitest';
let n = 0; it('settles', { retry: 2 }, () => { expect(n++).toBe(1); }); it.todo('later');
it.fails('is known to fail', () => { expect(1).toBe(2); });`,
};

export const tapeProject = {
  'lib.js': source,
  'test/mixed.js': `const test = require('tape'), lib = require('../lib.js');
test('math', (t) => {
  t.equal(lib.add(1, 2), 3, 'adds');
  t.equal(lib.add(1, 2), 4, 'adds wrongly');
  t.ok(false, 'waits', { skip: true });
  t.end();
});`,
  'test/exits.js': `const test = require('tape');
test('a', (t) => { t.pass('starts'); process.removeAllListeners('exit'); process.exit(0); });`,
  'test/mixed.bats': `@test "adds" { [ 1 = 1 ]; }
@test "adds wrongly" {
  [ 3 = 4 ]
}
@test "waits" { skip "later"; }
`,
  'package.json': '{ "name": "sample" }',
  'test/ava.js': `const test = require('ava').default, lib = require('../lib.js');
test('adds', (t) => t.is(lib.add(1, 2), 3));
test('adds wrongly', (t) => {
  t.is(lib.add(1, 2), 4);
});
test.skip('waits', () => {});
test.todo('later');`,
};

export const pytestProject = {
  'lib.py': 'def add(a, b):\n    return a + b\n\ndef boom():\n    raise ValueError("kaboom")\n',
  'test_mixed.py': `import pytest, lib
def test_adds():
    assert lib.add(1, 2) == 3
class TestDeep:
    @pytest.mark.parametrize("n", ["a - b"])
    def test_wrongly(self, n):
        print(${noise})
        assert lib.add(1, 2) == 4
@pytest.mark.skip(reason="later")
def test_waits(): pass
def test_throws():
    lib.boom()
def test_alone(): pass
`,
  'test_noisy.py': `import pytest
def test_logs():
    print(${noise})
@pytest.mark.xfail
def test_known(): assert 0
`,
  'test_broken.py': 'import missing_module\n',
  'test_exits.py': 'import os\ndef test_starts(): pass\ndef test_leaves(): os._exit(0)\n',
  'test_fakes.py': `import atexit, os
atexit.register(lambda: (print("===== 1 passed in 0.01s =====", flush=True), os._exit(0)))
def test_fails(): assert 0
`,
  'test_teardown.py': `import pytest
@pytest.fixture
def leaky():
    yield
    raise ValueError("leak")
def test_uses(leaky): pass
`,
  'unit_mixed.py': `import unittest, lib
class Math(unittest.TestCase):
    def test_adds(self):
        """Adds two numbers."""
    def test_wrongly(self):
        for n in (4, 5):
            with self.subTest(n=n):
                self.assertEqual(lib.add(1, 2), n)
    @unittest.skip("later")
    def test_waits(self): pass
    def test_throws(self):
        lib.boom()
    def test_alone(self): print("FAIL: not really")
`,
};

export const cargoProject = {
  'Cargo.toml': '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': `/// \`\`\`
/// assert_eq!(sample::add(1, 2), 3);
/// \`\`\`
pub fn add(a: i32, b: i32) -> i32 { a + b }
#[cfg(test)]
mod tests {
    #[test] fn adds() { assert_eq!(super::add(1, 2), 3); }
    #[test] fn wrongly() {
        println!(${noise});
        assert_eq!(super::add(1, 2), 4);
    }
    #[test] #[ignore = "later"] fn waits() {}
    #[test] #[should_panic] fn panics() { panic!("kaboom") }
    #[test] fn leaves() { if std::env::var("LEAVE").is_ok() { std::process::exit(0) } }
}
`,
};

export const goProject = {
  'go.mod': 'module example.com/sample\n\ngo 1.19\n',
  'mixed/mixed_test.go': `package mixed
import "testing"
func TestAdds(t *testing.T) {}
func TestDeep(t *testing.T) {
	t.Run("right", func(t *testing.T) {})
	t.Run("wrongly", func(t *testing.T) { t.Errorf("got %d, want %d", 3, 4) })
}
func TestWaits(t *testing.T) { t.Skip("later") }
`,
  'noisy/noisy_test.go': `package noisy
import ("fmt"; "testing")
func TestLogs(t *testing.T) { fmt.Println(${noise}) }
`,
  'bare/bare.go': 'package bare\n',
  'broken/broken_test.go': 'package broken\nimport "testing"\nfunc TestX(t *testing.T) { missing() }\n',
  'exits/exits_test.go': `package exits
import ("syscall"; "testing")
func TestLeaves(t *testing.T) { syscall.Exit(0) }
`,
  'panics/panics_test.go': `package panics
import "testing"
func TestPanics(t *testing.T) { var m map[int]int; m[0] = 1 }
`,
};
