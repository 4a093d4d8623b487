import { createHash } from 'node:crypto';
import { EMBEDDED_RUN_ID, type EmbeddedRun } from '../model/page.ts';

/** The report as one file, which can load and send nothing. */
export function renderStandalonePage(run: EmbeddedRun, assets: { script: string; style: string }): string {
  return page({
    policy: `script-src ${hashSource(assets.script)}; style-src ${hashSource(assets.style)}`,
    style: `<style>${assets.style}</style>`,
    body: `<body class="standalone">
<noscript>This report is drawn by the script inside it. <code>donewhen report</code> prints it as Markdown.</noscript>
<script type="application/json" id="${EMBEDDED_RUN_ID}">${asScriptData(run)}</script>
<script>${assets.script}</script>
</body>`,
  });
}

/** The empty page that the editor fills by messages. `source` is where it serves the extension's files from. */
export function renderEditorPage(urls: { source: string; script: string; style: string }): string {
  return page({
    policy: `script-src ${urls.source}; style-src ${urls.source}`,
    style: `<link rel="stylesheet" href="${urls.style}">`,
    body: `<body><script src="${urls.script}"></script></body>`,
  });
}

/** JSON that cannot end the script element around it. */
export function asScriptData(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c');
}

function page({ policy, style, body }: { policy: string; style: string; body: string }): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; ${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Donewhen report</title>
${style}
</head>
${body}
</html>
`;
}

function hashSource(content: string): string {
  return `'sha256-${createHash('sha256').update(content).digest('base64')}'`;
}
