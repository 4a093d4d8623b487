import * as vscode from 'vscode';
import { reportMarkdown } from '../../core/features/report/export.ts';
import { DEFAULT_CAPS } from '../../core/model/caps.ts';
import { clip, formatMoney } from '../../core/model/format.ts';
import { Refusal } from '../../core/model/refusal.ts';
import { detectTestCommand } from '../../core/project/detect.ts';
import { followRun } from '../../core/store/follow.ts';
import { sendMessage } from '../../core/store/inbox.ts';
import { runFolder } from '../../core/store/paths.ts';
import type { Launcher } from '../runner/launcher.ts';
import { workspaceFolders } from '../workspace/folders.ts';

const LONGEST_RESULT = 20_000;

interface Input {
  goal?: string;
  folder?: string;
}

/** Lets a model in VS Code's chat have its own changes verified, once the person has agreed. */
export function registerVerifyTool(launcher: Launcher): vscode.Disposable {
  return vscode.lm.registerTool<Input>('donewhen_verify_changes', {
    prepareInvocation({ input }) {
      const folder = folderFor(input);
      const command = detectTestCommand(folder) ?? "the project's tests";
      const message = new vscode.MarkdownString().appendText(
        `This runs ${command} in ${folder}, and has an installed agent review the diff, which can cost up to ${formatMoney(DEFAULT_CAPS.costUsd)}. It changes none of your files.`,
      );
      return {
        invocationMessage: 'Verifying the changes',
        confirmationMessages: { title: 'Verify the changes?', message },
      };
    },

    async invoke({ input }, token) {
      const { root, runId } = await launcher.start(
        ['verify', ...(input.goal ? [`--goal=${input.goal}`] : [])],
        folderFor(input),
      );
      const folder = runFolder(root, runId);
      const cancel = () => sendMessage(folder, { type: 'cancel' });
      if (token.isCancellationRequested) cancel();
      const cancelling = token.onCancellationRequested(cancel);
      await followRun(folder, { onEvent() {} }, new AbortController().signal).finally(() => cancelling.dispose());
      const report = clip(await reportMarkdown(root, runId), LONGEST_RESULT);
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(report)]);
    },
  });
}

function folderFor({ folder }: Input): string {
  const folders = workspaceFolders();
  const found = folders.length === 1 ? folders[0] : folders.find((each) => each === folder);
  if (found) return found;
  throw new Refusal(
    'no-folder',
    `Call this again with "folder" set to one of the open folders: ${folders.join(', ') || 'there are none'}.`,
  );
}
