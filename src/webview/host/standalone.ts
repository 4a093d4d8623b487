import { detailKey, type EmbeddedRun } from '../../core/model/page.ts';
import { headline } from '../../core/model/report.ts';
import type { Host } from './host.ts';

export function standaloneHost({ state, details }: EmbeddedRun): Host {
  const choices = new Map<string, unknown>();
  return {
    start({ showRun }) {
      document.title = `${headline(state).title} · ${state.info.loop}`;
      showRun({ state, recent: [], continued: false, clock: { workMs: state.workMs, since: null } });
    },
    load: async (request) => details[detailKey(request)] ?? { problem: 'Left out to keep this page small.' },
    recall: (key) => choices.get(key),
    remember: (key, value) => void choices.set(key, value),
  };
}
