import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveAgent } from '../../../src/core/agents/agents.ts';
import { createRecord } from '../../../src/core/agents/invocation/record.ts';
import { loadPricer } from '../../../src/core/agents/spend/prices.ts';
import { AGENT_NAMES, agentEnv } from '../../support/agents.js';
import { scratchEnv } from '../../support/cli.js';
import { startModel } from '../../support/model/server.js';
import { readText, scratchFolder } from '../../support/scratch.js';
import { projectRoot } from '../../support/tools.js';
import { LIMITS } from './harness.js';

/** Events made of the very types and fields that an agent's code looks for, holding anything at all. */
function eventsFor(name) {
  const folder = join(projectRoot, 'src/core/agents', name);
  const source = readdirSync(folder)
    .map((file) => readText(folder, file))
    .join('\n');
  const found = (pattern) => [...new Set([...source.matchAll(pattern)].map(([, word]) => word))];
  const type = fc.constantFrom(...found(/^ {4}'?([\w.]+)'?[(:]/gm), 'constructor', '__proto__');
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(-1, 1e308, 429, '1e308'), type);
  const field = fc.tuple(fc.constantFrom(...found(/At\([\w.]+, '([\w.-]+)'/g)), value);
  return fc.tuple(type, type, fc.array(field, { maxLength: 30, size: 'max' })).map(([type, subtype, fields]) => {
    const event = {};
    for (const [path, leaf] of fields) put(event, path.split('.'), leaf);
    return JSON.stringify({ ...event, type, subtype });
  });
}

function put(object, [key, ...rest], leaf) {
  object[key] = rest.length === 0 ? leaf : put({ ...object[key] }, rest, leaf);
  return object;
}

test.each(AGENT_NAMES)('no event from %s throws, or makes its spend less than nothing', async (name) => {
  const env = scratchEnv(agentEnv(await startModel(), name));
  const agent = await resolveAgent({ use: name }, env);
  const [cwd, pricer] = [scratchFolder(), await loadPricer()];
  const quiet = { onActivity() {}, onSpend() {}, onNotice() {} };
  const request = {
    role: 'maker',
    cwd,
    scratch: cwd,
    env,
    args: [],
    allow: [],
    readable: [],
    limits: LIMITS,
    ...quiet,
  };
  const lines = fc.array(fc.oneof({ arbitrary: eventsFor(name), weight: 9 }, fc.string(), fc.json()), {
    minLength: 10,
  });

  const property = fc.property(lines, async (lines) => {
    const record = createRecord(request, pricer);
    const conversation = await agent.converse(request, record.report);
    const child = { stdin: null, stdout: new PassThrough(), stderr: new PassThrough() };
    conversation.listen(child);
    for (const stream of [child.stdout, child.stderr]) stream.emit('data', Buffer.from(`${lines.join('\n')}\n`));
    conversation.poll?.(true);
    conversation.exited?.(1, '');
    expect(record.meter.spend().costUsd ?? 0).toBeGreaterThanOrEqual(0);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
