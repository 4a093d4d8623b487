// Each pattern here matches the start of a command line, as far as it takes to name the tool.

export const STATIC_TOOL =
  /^((vue-)?tsc|tsgo|eslint|biome|oxlint|prettier|stylelint|xo|standard|knip|ruff|mypy|pyright|flake8|pylint|black|isort|rustfmt|gofmt|golangci-lint|staticcheck|rubocop|shellcheck|cargo (clippy|check|build|fmt|doc)|go (vet|build)|(vite|next|dotnet) build|dotnet format)\b/;
export const STATIC_TASK = /^(lint|types?|type-?check|tsc|format|fmt|build|compile|vet|clippy)\b/;
export const PLUMBING = /^(cd|echo|printf|true|test|\[|grep|wc|tee|head|tail|awk|sed|cut|jq|rm|mkdir|exit|set)( |$)/;
export const READS_FILES =
  /^(?!.*(\$\(|`))([ef]?grep|rg|git grep|wc|cat|head|tail|cut|sort|uniq|tr|jq|ls|test|\[|cd)( |$)/s;
export const TEST_RUNNER =
  /^(jest|vitest|mocha|ava|tape?|pytest|unittest|jasmine|uvu|rspec|phpunit|bats|prove|ctest|gotestsum|node .*--test|(cargo|go|dotnet|bun|deno|playwright) test|cargo nextest)\b/;

/** Words that a shell runs by itself, with no program of that name. */
export const SHELL_WORDS = new Set(
  (
    '. alias break builtin case cd command compgen continue coproc declare echo eval exec exit export false for ' +
    'function getopts hash if kill let local mapfile popd printf pushd pwd read readarray readonly return ' +
    'select set shift shopt source test time trap true type typeset ulimit umask unset until wait while'
  ).split(' '),
);
