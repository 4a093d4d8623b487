#!/usr/bin/env node
const argv = process.argv.slice(2);

const { runProgram } = await import('./program.ts');
await runProgram(argv);

export {};
