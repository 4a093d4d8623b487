import { variant } from '../play.js';

export const BROKEN = 'def add(a, b):\n    return a - b\n';
export const FIXED = 'def add(a, b):\n    return a + b\n';
export const fix = { 'calc.py': FIXED };

export const pytest = {
  check: 'python3 -m pytest -q',
  needs: 'python',
  files: {
    'calc.py': BROKEN,
    'tests/test_calc.py': `from calc import add

def test_adds():
    assert add(2, 3) == 5

def test_adds_nothing():
    assert add(2, 0) == 2
`,
  },
};

/** The first check cannot collect the tests, and so shows nothing of them. */
export const pytestUnloadable = variant(pytest, { 'calc.py': `import missing\n${BROKEN}` });

export const unittest = {
  check: 'python3 -m unittest',
  needs: 'python',
  files: {
    'calc.py': BROKEN,
    'test_calc.py': `import unittest
from calc import add

class Add(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(2, 3), 5)

    def test_adds_nothing(self):
        self.assertEqual(add(2, 0), 2)
`,
  },
};

export const pythonScript = {
  check: 'python3 check.py',
  needs: 'python',
  files: { 'calc.py': BROKEN, 'check.py': 'from calc import add\nassert add(2, 3) == 5\nprint("all good")\n' },
};

export const doctest = {
  check: 'python3 -m doctest calc.py',
  needs: 'python',
  files: { 'calc.py': 'def add(a, b):\n    """\n    >>> add(2, 3)\n    5\n    """\n    return a - b\n' },
};
