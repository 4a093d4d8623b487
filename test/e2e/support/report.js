import { expect } from '@playwright/test';

/** Opens the latest run's report as the only editor, and waits for its `title`. */
export async function openReport(editor, title) {
  if (await editor.page.locator('.tabs-container .tab').count()) await editor.command('View: Close All Editors');
  await editor.command('Donewhen: Open Report');
  const report = reportIn(editor);
  await expect(report.title).toHaveText(title);
  return report;
}

function reportIn(editor) {
  const page = editor.webview;
  const region = (name) => page.getByRole('region', { name, exact: true });
  return {
    page,
    region,
    title: page.getByRole('heading', { level: 1 }),
    /** By keyboard, which also works under a notification. */
    async press(name, within = page) {
      await within.getByRole('button', { name, exact: true }).first().press('Enter');
    },
  };
}
