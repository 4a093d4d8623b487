#!/usr/bin/env node
const argv = process.argv.slice(2);
const commandLine = process.argv.slice(0, 2);

// The reaper starts beside every run and the hook around every tool, so they load nothing of the command line.
if (argv[0] === '_reap') void import('../core/engine/recovery/reaper.ts').then(({ reap }) => reap(argv.slice(1)));
else if (argv[0] === '_hook')
  void import('../core/features/hooks/hook.ts').then(({ answerHook }) => answerHook(argv.slice(1)));
else if (argv[0] === '_guard')
  void import('../core/features/hooks/guard/hook.ts').then(({ answerGuardHook }) =>
    answerGuardHook(argv.slice(1), commandLine),
  );
else if (argv[0] === '_guard-run')
  void import('../core/features/hooks/guard/runner.ts').then(({ runGuardedStretch }) =>
    runGuardedStretch(argv.slice(1), commandLine),
  );
else void import('./program.ts').then(({ runProgram }) => runProgram(argv));
