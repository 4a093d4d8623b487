import { type DetailReply, detailKey, type FromPage, type RunView, type ToPage } from '../../core/model/page.ts';
import type { Host } from './host.ts';

/** The editor hands `root` and `runId` back to the extension when it revives the panel after a reload. */
interface Saved {
  root?: string;
  runId?: string;
  choices?: Record<string, unknown>;
  scrollY?: number;
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
};

export function editorHost(): Host {
  const editor = acquireVsCodeApi();
  const waiting = new Map<string, ((reply: DetailReply) => void)[]>();
  let saved = editor.getState() ?? {};
  const save = (change: Saved) => {
    saved = { ...saved, ...change };
    editor.setState(saved);
  };

  return {
    start({ showRun, showProblem }) {
      let view: RunView | undefined;
      addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
        if (data.type === 'gone') showProblem(data.problem);
        if (data.type === 'detail') {
          for (const resolve of waiting.get(data.key) ?? []) resolve(data.reply);
          waiting.delete(data.key);
        }
        if (data.type === 'recent' && view) showRun({ ...view, recent: data.recent });
        if (data.type === 'run') {
          const isFirst = !view;
          view = data;
          showRun(view);
          if (!isFirst) return;
          save({ root: data.state.info.root, runId: data.state.info.runId });
          if (saved.scrollY) returnTo(saved.scrollY);
        }
      });
      addEventListener('scrollend', () => save({ scrollY }));
      editor.postMessage({ type: 'ready' });
    },
    load: (request) =>
      new Promise((resolve) => {
        const key = detailKey(request);
        const others = waiting.get(key);
        waiting.set(key, [...(others ?? []), resolve]);
        if (!others) editor.postMessage({ type: 'load', request });
      }),
    act: (action) => editor.postMessage({ type: 'act', ...action }),
    recall: (key) => saved.choices?.[key],
    remember: (key, value) => save({ choices: { ...saved.choices, [key]: value } }),
  };
}

/** Diffs arrive after the page is drawn, so it may only become long enough a moment later. */
function returnTo(y: number): void {
  const growing = new ResizeObserver(() => {
    scrollTo(0, y);
    if (Math.abs(scrollY - y) < 1) growing.disconnect();
  });
  growing.observe(document.body);
  for (const event of ['wheel', 'keydown', 'pointerdown'])
    addEventListener(event, () => growing.disconnect(), { once: true });
}
