#!/usr/bin/env node
import { openChunks } from './chunks.ts';

/** The chunk of `cli/main.ts`, filled in by the build. */
declare const ENTRY_CHUNK: string;

const verb = /^[\w-]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? 'none';
const { load, saveCache } = openChunks(verb);
process.once('exit', saveCache);
load(ENTRY_CHUNK);
