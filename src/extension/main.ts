import type * as vscode from 'vscode';
import { showAgents } from './agents/agents.ts';
import { registerGuard } from './chat/guard.ts';
import { registerVerifyTool } from './chat/verify-tool.ts';
import { checkConditions } from './checks/check-conditions.ts';
import { CheckResults } from './checks/results.ts';
import { registerCommand } from './commands/register.ts';
import { registerLanguageFeatures } from './language/register.ts';
import { registerAuthoring } from './loops/commands.ts';
import { registerReport } from './report/register.ts';
import { Launcher } from './runner/launcher.ts';
import { announceEnding } from './runs/endings.ts';
import { publishContextKeys, registerSteering } from './runs/steering.ts';
import { RunTracker } from './runs/tracker.ts';
import { registerSchedules } from './schedules/register.ts';
import { registerStarting } from './start/commands.ts';
import { StatusBar } from './status/status-bar.ts';
import { registerTasks } from './terminal/tasks.ts';
import { RunTerminals } from './terminal/terminals.ts';
import { HistoryView } from './views/history.ts';
import { LoopsView } from './views/loops.ts';
import { shareDocuments } from './workspace/documents.ts';

export function activate(context: vscode.ExtensionContext): void {
  const runs = new RunTracker(context.workspaceState);
  const results = new CheckResults(runs, context.workspaceState);
  const terminals = new RunTerminals(runs);
  const launcher = new Launcher(runs, terminals);

  context.subscriptions.push(
    runs,
    results,
    terminals,
    new StatusBar(runs, context.workspaceState),
    new LoopsView(runs, results),
    new HistoryView(runs),
    publishContextKeys(runs),
    shareDocuments(runs),
    runs.onDidEnd(announceEnding),
    registerStarting(launcher, runs, context.workspaceState),
    registerSteering(runs),
    registerAuthoring(),
    registerLanguageFeatures(results),
    registerReport(context, runs),
    registerTasks(launcher),
    registerSchedules(),
    registerGuard(context),
    registerVerifyTool(launcher),
    registerCommand('checkConditions', (loop?: unknown, name?: unknown) => checkConditions(results, loop, name)),
    registerCommand('showAgents', showAgents),
  );
}
