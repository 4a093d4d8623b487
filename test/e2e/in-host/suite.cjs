// Runs inside the extension host, in a workspace whose loop `fix` passes and whose loop `idle` cannot.
const assert = require('node:assert/strict');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');

const extension = () => vscode.extensions.getExtension('donewhen.donewhen');

const TESTS = {
  async 'every command that the manifest declares is registered'() {
    const registered = new Set(await vscode.commands.getCommands());
    const declared = extension().packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.has(command)),
      [],
    );
  },

  async 'each loop is a task'() {
    const tasks = await vscode.tasks.fetchTasks({ type: 'donewhen' });
    assert.deepEqual(tasks.map(({ name }) => name).sort(), ['fix', 'idle']);
  },

  async 'the task of a loop that is stopped fails'() {
    assert.equal(await exitCodeOf('idle'), 1);
  },

  async "the task of a loop that is done succeeds, on the editor's own Node"() {
    assert.equal(await exitCodeOf('fix'), 0);
    assert.match(readFileSync(join(vscode.workspace.workspaceFolders[0].uri.fsPath, 'sum.js'), 'utf8'), /a \+ b/);
  },
};

exports.run = async () => {
  await extension().activate();
  for (const [name, test] of Object.entries(TESTS)) {
    await test();
    console.log(`passed: ${name}`);
  }
};

async function exitCodeOf(loop) {
  const task = (await vscode.tasks.fetchTasks({ type: 'donewhen' })).find(({ name }) => name === loop);
  const ended = new Promise((resolve) => vscode.tasks.onDidEndTaskProcess(({ exitCode }) => resolve(exitCode)));
  await vscode.tasks.executeTask(task);
  return ended;
}
