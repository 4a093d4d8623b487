const argv = process.argv.slice(2);

// The reaper starts beside every run and then only waits, so it loads nothing of the command line.
if (argv[0] === '_reap') void import('../core/drivers/reaper.ts').then(({ reap }) => reap(argv.slice(1)));
else void import('./program.ts').then(({ runProgram }) => runProgram(argv));
