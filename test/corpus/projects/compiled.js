import { variant } from '../play.js';

export const RUST_SUM = 'pub fn add(a: i32, b: i32) -> i32 {\n    a - b\n}\n';
const RUST_TESTS = `
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(2, 3), 5);
    }

    #[test]
    fn adds_nothing() {
        assert_eq!(add(2, 0), 2);
    }
}
`;

export const cargo = {
  check: 'cargo test --offline --lib',
  needs: 'rust',
  files: {
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': RUST_SUM + RUST_TESTS,
  },
};

/** One of two modules does not compile, so the first check shows no test. */
export const cargoUncompilable = variant(cargo, {
  'src/lib.rs': '#[test]\nfn links() {}\npub mod sums;\n',
  'src/sums.rs': RUST_SUM.replace('a - b', 'a + c') + RUST_TESTS,
});

export const cargoDocTest = variant(
  cargo,
  { 'src/lib.rs': `/// \`\`\`\n/// assert_eq!(calc::add(2, 3), 5);\n/// \`\`\`\n${RUST_SUM}` },
  { check: 'cargo test --offline --doc' },
);

export const go = {
  check: 'go test -vet=off ./...',
  needs: 'go',
  files: {
    'go.mod': 'module example.com/calc\n\ngo 1.19\n',
    'doc.go': 'package calc\n',
    'sums/add.go': 'package sums\n\nfunc Add(a, b int) int { return a - b }\n',
    'sums/add_test.go': `package sums

import "testing"

func TestAdds(t *testing.T) {
	if Add(2, 3) != 5 {
		t.Fatal("wrong sum")
	}
}

func TestAddsNothing(t *testing.T) {
	if Add(2, 0) != 2 {
		t.Fatal("wrong sum")
	}
}
`,
  },
};

export const makeC = {
  check: 'make test',
  needs: 'make',
  files: {
    '.gitignore': 'runner\n',
    Makefile: 'test:\n\tcc -o runner test_add.c add.c\n\t./runner\n',
    'add.c': 'int add(int a, int b) { return a - b; }\n',
    'test_add.c': '#include <assert.h>\nint add(int, int);\nint main(void) { assert(add(2, 3) == 5); }\n',
  },
};
