#!/usr/bin/env node
import { EXIT_CODES } from '../core/model/exit-codes.ts';
import { openChunks } from './chunks.ts';

/** The chunk of `cli/main.ts`, filled in by the build. */
declare const ENTRY_CHUNK: string;

const verb = /^[\w-]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? 'none';
const { start, saveCache } = openChunks(ENTRY_CHUNK, verb);
// A refusal has compiled little that is worth keeping, and its verb may be a typing mistake.
process.once('exit', (exitCode) => exitCode === EXIT_CODES.refused || saveCache());
start();
