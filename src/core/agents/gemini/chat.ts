import { join } from 'node:path';
import type { Reporter } from '../conversation.ts';
import { amountAt, entriesAt, textAt, valueAt } from '../json.ts';
import { followRecords, pathsIn } from '../side-files.ts';
import { splitInput } from '../spend/usage.ts';

/** The file in which Gemini CLI records a session. Its stdout has no usage until the very end. */
export interface Chat {
  started(sessionId: string): void;
  read(): void;
  /** Adds what the final statistics have beyond the file: the calls that route a prompt to a model. */
  ended(stats: unknown): void;
}

export function followChat(home: string, report: Reporter): Chat {
  const startedAt = new Date().toISOString();
  const messages = new Map<string, { model: string; counts: unknown }>();
  let suffix = '';
  let readers: (() => void)[] = [];

  const take = (record: unknown) => {
    const [id, model, counts] = [textAt(record, 'id'), textAt(record, 'model'), valueAt(record, 'tokens')];
    // A resumed session's file starts with its earlier turns.
    if (!counts || textAt(record, 'timestamp') < startedAt) return;
    messages.set(id, { model, counts });
    reportCounts(id, model, amountAt(counts, 'total'), amountAt(counts, 'input'), amountAt(counts, 'cached'));
  };

  // Its own output count leaves out thinking, which is billed as output.
  const reportCounts = (id: string, model: string, total = 0, input = 0, cacheRead = 0) => {
    const tokens = splitInput({ input, cacheRead, output: Math.max(total - input, 0) });
    if (total > 0) report.response(id, { model, tokens });
  };

  const read = () => {
    if (suffix && readers.length === 0) {
      const files = pathsIn(join(home, 'tmp')).flatMap((project) => pathsIn(join(project, 'chats')));
      readers = files.filter((path) => path.endsWith(suffix)).map((path) => followRecords(path, take));
    }
    for (const readNew of readers) readNew();
  };

  return {
    started(sessionId) {
      suffix = `-${sessionId.slice(0, 8)}.jsonl`;
    },
    read,
    ended(stats) {
      read();
      // The models' names in the file and in the statistics can differ, so only the sum is compared.
      const models = entriesAt(stats, 'models');
      const rest = (statistic: string, field: string) => {
        const seen = [...messages.values()].reduce((sum, { counts }) => sum + (amountAt(counts, field) ?? 0), 0);
        return Math.max((amountAt(stats, statistic) ?? 0) - seen, 0);
      };
      const named = new Set([...messages.values()].map(({ model }) => model));
      const [model = ''] = models.find(([name]) => !named.has(name)) ?? models[0] ?? [];
      reportCounts(
        'rest',
        model,
        rest('total_tokens', 'total'),
        rest('input_tokens', 'input'),
        rest('cached', 'cached'),
      );
    },
  };
}
