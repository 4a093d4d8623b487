import { expression, TARBALL, text } from './github-workflow.ts';

interface Verification {
  /** The loop file, or else the command that must pass. The other is empty. */
  file: string;
  command: string;
  /** From npm, separated by spaces. */
  packages: string;
  setup: string;
  folder: string;
}

/**
 * Safe for pull requests from forks: it has no secrets and can only read. Donewhen comes from the base, and is installed
 * outside the checkout, where no `.npmrc` of the pull request applies. `verify` reads the loop from the base by itself.
 */
export function verifyWorkflow({ file, command, packages, setup, folder }: Verification): string {
  return `# Written by \`donewhen export github --verify\`. Save it as .github/workflows/donewhen-verify.yml, and then:
# - Donewhen is not on a public registry. Run \`npm pack\` in its checkout and commit the tarball as
#   ${TARBALL}, or set the repository variable DONEWHEN_PACKAGE to where npm can install it from.
# - Add a step for any toolchain that the conditions need and the runner lacks.
name: Donewhen verify

on: pull_request

permissions:
  contents: read

concurrency:
  group: donewhen-verify-${expression('github.ref')}
  cancel-in-progress: true

jobs:
  verify:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
        working-directory: ${text(folder)}
    steps:
      # This is the pull request merged into its base, and the base is the first parent.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 26
          package-manager-cache: false

      - name: Install Donewhen as the base has it
        env:
          DONEWHEN_PACKAGE: ${expression('vars.DONEWHEN_PACKAGE')}
          PACKAGES: ${text(packages)}
        run: |
          tarball="$RUNNER_TEMP/donewhen.tgz"
          if [ -z "$DONEWHEN_PACKAGE" ] && ! git cat-file blob "HEAD^1:${TARBALL}" > "$tarball"; then
            echo "::error::Commit Donewhen's tarball to the base as ${TARBALL}, or set the variable DONEWHEN_PACKAGE."
            exit 1
          fi
          read -ra packages <<< "$PACKAGES"
          cd "$RUNNER_TEMP"
          npm install --prefix "$RUNNER_TEMP/tools" "\${DONEWHEN_PACKAGE:-$tarball}" "\${packages[@]}"
          echo "$RUNNER_TEMP/tools/node_modules/.bin" >> "$GITHUB_PATH"

      - name: Install the project's dependencies
        env:
          SETUP: ${text(setup)}
        run: bash -eo pipefail -c "$SETUP"

      - name: Prove the pull request
        env:
          LOOP: ${text(file)}
          COMMAND: ${text(command)}
        run: |
          donewhen() { "$RUNNER_TEMP/tools/node_modules/.bin/donewhen" "$@"; }
          status=0
          donewhen verify "\${LOOP:---until=$COMMAND}" --base 'HEAD^1' --json > "$RUNNER_TEMP/events" || status=$?
          donewhen report >> "$GITHUB_STEP_SUMMARY" || tail -n 1 "$RUNNER_TEMP/events"
          reason=$(tail -n 1 "$RUNNER_TEMP/events" | node -p 'JSON.parse(fs.readFileSync(0)).reason')
          # Nobody can accept a changed expectation here, so that is left to the reviewer. All else must still hold.
          if [ "$reason" = test-change ]; then
            echo "::warning::This pull request changes what the tests expect. The job summary shows how."
            status=0
            donewhen accept > /dev/null || status=$?
            if [ "$status" != 0 ]; then donewhen report >> "$GITHUB_STEP_SUMMARY"; fi
          fi
          if [ "$status" != 0 ]; then echo "::error::The pull request is not proven. The job summary says why."; fi
          exit "$status"
`;
}
