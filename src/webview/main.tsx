import { render } from 'preact';
import { useMemo } from 'preact/hooks';
import { EMBEDDED_RUN_ID, type RunView } from '../core/model/page.ts';
import { mapText, readable } from '../core/model/readable.ts';
import { editorHost } from './host/editor.ts';
import { HostContext } from './host/host.ts';
import { standaloneHost } from './host/standalone.ts';
import { ReportPage } from './report.tsx';
import './styles/main.css';

/** These go back to the editor as they came, so they are only made safe where they are drawn. */
const VERBATIM = new Set(['path', 'from', 'file', 'log', 'root']);

const embedded = document.getElementById(EMBEDDED_RUN_ID);
const host = embedded ? standaloneHost(JSON.parse(embedded.textContent)) : editorHost();
const main = document.body.appendChild(document.createElement('main'));

host.start({
  showRun: (view) => render(<Page view={view} />, main),
  showProblem: (problem) => render(<p class="gone">{problem}</p>, main),
});

function Page({ view }: { view: RunView }) {
  const state = useMemo(
    () => mapText(view.state, (text, key) => (VERBATIM.has(key) ? text : readable(text))),
    [view.state],
  );
  return (
    <HostContext.Provider value={host}>
      <ReportPage view={{ ...view, state }} />
    </HostContext.Provider>
  );
}
