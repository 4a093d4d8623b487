import { variant } from '../play.js';

export const FIXED = 'add() { echo $(($1 + $2)); }\n';

/** A suite that sources the code. */
export const shellSuite = {
  check: 'sh run-tests.sh',
  files: {
    'calc.sh': 'add() { echo $(($1 - $2)); }\n',
    'run-tests.sh': `status=0
same() { if [ "$2" = "$3" ]; then echo "PASS $1"; else echo "FAIL $1"; status=1; fi; }
. ./calc.sh
same adds "$(add 2 3)" 5
same adds-nothing "$(add 2 0)" 2
exit $status
`,
  },
};

/** A suite that starts the code, and compares what it prints with a file. */
export const goldenSuite = {
  check: './check.sh',
  files: {
    'add.sh': '#!/bin/sh\necho $(($1 - $2))\n',
    'check.sh': '#!/bin/sh\nset -e\n./add.sh 2 3 >/dev/null\n./add.sh 2 3 | diff - expected.txt\n',
    'expected.txt': '5\n',
  },
};

export const makeShell = variant(
  shellSuite,
  { Makefile: 'test: smoke unit\nsmoke:\n\tsh -n calc.sh\nunit:\n\tsh run-tests.sh\n' },
  { check: 'make test', needs: 'make' },
);
