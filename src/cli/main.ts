#!/usr/bin/env node
const argv = process.argv.slice(2);

// The reaper starts beside every run and then only waits, so it loads nothing of the command line.
if (argv[0] === '_reap') {
  const { reap } = await import('../core/drivers/reaper.ts');
  await reap(argv.slice(1));
} else {
  const { runProgram } = await import('./program.ts');
  await runProgram(argv);
}

export {};
