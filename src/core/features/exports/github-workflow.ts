export interface Job {
  id: string;
  file: string;
  cron: string;
  /** From npm, separated by spaces. */
  packages: string;
  setup: string;
}

export const TARBALL = '.github/donewhen.tgz';

/** Whatever comes from a loop file is data in the matrix, and reaches a script only as an environment variable. */
export function workflow({ jobs, secrets, folder }: { jobs: Job[]; secrets: string[]; folder: string }): string {
  const crons = [...new Set(jobs.map(({ cron }) => cron))].map((cron) => `    - cron: ${text(cron)}`);
  const matrix = jobs.flatMap((job) =>
    Object.entries(job).map(([key, value], index) => `          ${index === 0 ? '-' : ' '} ${key}: ${text(value)}`),
  );
  const keys = secrets.map((name) => `\n          ${name}: ${expression(`secrets.${name}`)}`);

  return `# Written by \`donewhen export github\`. Save it as .github/workflows/donewhen.yml, and then:
# - Donewhen is not on a public registry. Run \`npm pack\` in its checkout and commit the tarball as
#   ${TARBALL}, or set the repository variable DONEWHEN_PACKAGE to where npm can install it from.
${secrets.map((name) => `# - Add the repository secret ${name}.\n`).join('')}# - In the repository's settings, allow GitHub Actions to create pull requests.
# - Add a step for any toolchain that the conditions need and the runner lacks.
# Times are UTC. Each firing has the loop's caps to itself: runners share no state, so dailyCost does not apply.
name: Donewhen

on:
  schedule:
${crons.join('\n')}
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

jobs:
  loop:
    name: ${expression('matrix.id')}
    runs-on: ubuntu-latest
    concurrency: donewhen-${expression('matrix.id')}
    strategy:
      fail-fast: false
      matrix:
        include:
${matrix.join('\n')}
    env:
      ID: ${expression('matrix.id')}
    defaults:
      run:
        shell: bash
        working-directory: ${text(folder)}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Skip a fix that already awaits review
        id: due
        if: github.event_name != 'schedule' || github.event.schedule == matrix.cron
        env:
          GH_TOKEN: ${expression('github.token')}
        run: |
          open=$(gh pr list --head "donewhen/$ID" --json isCrossRepository --jq 'map(select(.isCrossRepository | not)) | length')
          if [ "$open" = 0 ]; then echo run=true >> "$GITHUB_OUTPUT"; fi

      - uses: actions/setup-node@v5
        if: steps.due.outputs.run
        with:
          node-version: 26
          package-manager-cache: false

      - name: Install Donewhen, the agents and the project's dependencies
        if: steps.due.outputs.run
        env:
          DONEWHEN_PACKAGE: ${expression('vars.DONEWHEN_PACKAGE')}
          PACKAGES: ${expression('matrix.packages')}
          SETUP: ${expression('matrix.setup')}
        run: |
          tarball="$GITHUB_WORKSPACE/${TARBALL}"
          if [ -z "$DONEWHEN_PACKAGE" ] && [ ! -f "$tarball" ]; then
            echo "::error::Commit Donewhen's tarball as ${TARBALL}, or set the variable DONEWHEN_PACKAGE."
            exit 1
          fi
          read -ra packages <<< "$PACKAGES"
          npm install --prefix "$RUNNER_TEMP/tools" "\${DONEWHEN_PACKAGE:-$tarball}" "\${packages[@]}"
          echo "$RUNNER_TEMP/tools/node_modules/.bin" >> "$GITHUB_PATH"
          PATH="$RUNNER_TEMP/tools/node_modules/.bin:$PATH" bash -eo pipefail -c "$SETUP"

      - name: Allow the user namespaces that Codex's sandbox needs
        if: steps.due.outputs.run && contains(matrix.packages, '@openai/codex')
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Run the loop
        id: run
        if: steps.due.outputs.run
        env:
          LOOP: ${expression('matrix.file')}${keys.join('')}
        run: |
          git config user.name Donewhen
          git config user.email donewhen@localhost
          donewhen run "$LOOP" --land commit

      - name: Write the report
        id: report
        if: ${expression("!cancelled() && steps.run.outcome != 'skipped'")}
        run: |
          donewhen report --html "$RUNNER_TEMP/report.html"
          donewhen report > "$RUNNER_TEMP/report.md"

      - uses: actions/upload-artifact@v4
        if: ${expression("!cancelled() && steps.report.outcome == 'success'")}
        with:
          name: donewhen-${expression('matrix.id')}
          path: ${expression('runner.temp')}/report.*

      - name: Open a pull request
        if: steps.run.outcome == 'success'
        env:
          GH_TOKEN: ${expression('github.token')}
        run: |
          if [ "$(git rev-parse HEAD)" = "$GITHUB_SHA" ]; then exit 0; fi
          gh auth setup-git
          git push --force --no-verify origin "HEAD:refs/heads/donewhen/$ID"
          head -c 60000 "$RUNNER_TEMP/report.md" |
            gh pr create --head "donewhen/$ID" --base "$GITHUB_REF_NAME" --title "Donewhen: $ID" --body-file -
`;
}

export function expression(source: string): string {
  return `\${{ ${source} }}`;
}

/** A YAML string in which GitHub finds nothing to evaluate. */
export function text(value: string): string {
  return JSON.stringify(value.replace(/\$(?=\{\{)/g, () => expression("'$'")));
}
