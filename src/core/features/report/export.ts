import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { frozenLoop } from '../../engine/frozen-loop.ts';
import { type DetailReply, type DetailRequest, type Details, detailKey, type EmbeddedRun } from '../../model/page.ts';
import { mapText } from '../../model/readable.ts';
import { inheritedSpan, type Span, setAsideSpan, spanOf, testChangeSpans } from '../../model/spans.ts';
import { lastCheck, type RunState } from '../../model/state.ts';
import { asScriptData, renderStandalonePage } from '../../present/html.ts';
import { MOST_PATCH, renderMarkdown } from '../../present/markdown.ts';
import { runFolder } from '../../store/paths.ts';
import { runMasker } from '../../workspace/env-secrets.ts';
import { logsOf, readDetail, recordedRun } from './details.ts';

/** Characters of diffs, logs, prompts and activity in one exported page: in all, for the run's diff, and for any other. */
const MOST = { inAll: 6_000_000, runDiff: 2_000_000, other: 200_000 };

export async function reportMarkdown(root: string, runId: string): Promise<string> {
  const { state, mask } = await openRun(root, runId);
  const span = spanOf(state);
  const reply = span && (await readDetail<'diff'>(state, { kind: 'diff', ...span }, MOST_PATCH));
  const diff = reply && 'value' in reply ? reply.value : undefined;
  return renderMarkdown(mapText(state, mask), {
    patch: diff && mask(diff.patch),
    truncated: diff?.truncated,
    changes: diff && mapText(diff.changes, mask),
  });
}

/** The report as one page that needs nothing else. `assetsFolder` holds the built `webview.js` and `webview.css`. */
export async function reportHtml(root: string, runId: string, assetsFolder: string): Promise<string> {
  const { state, mask } = await openRun(root, runId);
  const asset = (name: string) => readFileSync(join(assetsFolder, name), 'utf8');
  const run = { state: mapText(state, mask), details: await detailsThatFit(state, mask) };
  return renderStandalonePage(run, { script: asset('webview.js'), style: asset('webview.css') });
}

async function detailsThatFit(state: RunState, mask: (text: string) => string): Promise<EmbeddedRun['details']> {
  const details: EmbeddedRun['details'] = {};
  const requests = detailsByWorth(state);

  let room = MOST.inAll;
  for (const [index, request] of requests.entries()) {
    const key = detailKey(request);
    if (key in details) continue;
    if (room < MOST.other) break;
    const isRunDiff = index === 0;
    const exact = await readDetail(state, request, isRunDiff ? MOST.runDiff : MOST.other);
    const reply = mapText(exact, mask);
    const size = asScriptData(reply).length;
    if (size > room) continue;
    details[key] = reply;
    room -= size;
    if (isRunDiff) requests.push(...filesPastTheCut(request, reply));
  }
  return details;
}

async function openRun(root: string, runId: string) {
  const state = recordedRun(root, runId);
  const loop = frozenLoop(runFolder(root, runId));
  return { state, mask: await runMasker({ ...state.info, start: state.start }, { ...process.env, ...loop?.env }) };
}

/** The page asks for these one by one, when a huge file took the room of the run's diff. */
function filesPastTheCut(request: DetailRequest, reply: DetailReply): DetailRequest[] {
  if (request.kind !== 'diff' || 'problem' in reply) return [];
  const { changes, patch, truncated } = reply.value as Details['diff'];
  const begun = patch.match(/^diff --git /gm)?.length ?? 1;
  return truncated ? changes.files.slice(begun - 1).map(({ path }) => ({ ...request, path })) : [];
}

/** Everything the page can ask for. What comes last is what a long run's export leaves out. */
function detailsByWorth(state: RunState): DetailRequest[] {
  const diff = (span: Span | null): DetailRequest[] => (span ? [{ kind: 'diff', ...span }] : []);
  const logs = (files: string[]) => files.map((file): DetailRequest => ({ kind: 'log', file }));
  return [
    ...diff(spanOf(state)),
    ...testChangeSpans(lastCheck(state)).flatMap(diff),
    ...logs(logsOf(lastCheck(state))),
    ...diff(inheritedSpan(state)),
    ...(state.attempts ?? []).flatMap((attempt) => diff(setAsideSpan(state, attempt))),
    ...state.turns
      .toReversed()
      .flatMap(({ number: turn, check }): DetailRequest[] => [
        ...diff(spanOf(state, turn)),
        ...testChangeSpans(check).flatMap(diff),
        { kind: 'activity', turn },
        { kind: 'prompt', turn },
        ...logs(logsOf(check)),
      ]),
    ...logs(logsOf(state.firstCheck)),
  ];
}
