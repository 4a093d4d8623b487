import { apiTokens } from '../../agents/claude/usage.ts';
import type { Reporter } from '../../agents/conversation.ts';
import { describeInput, dispatch, type Handlers } from '../../agents/events.ts';
import { listAt, textAt, valueAt } from '../../agents/json.ts';
import { followRecords, pathsIn } from '../../agents/side-files.ts';

export type TranscriptReader = Pick<Reporter, 'response' | 'said' | 'toolStarted' | 'toolEnded'>;

/** What Claude Code writes down of its conversations, sub-agents included. It has tokens, and no dollars. */
export interface Transcripts {
  /** A conversation that is resumed brings its past along, so what is older than `sinceMs` is passed over. */
  add(path: string, sinceMs?: number): void;
  /** Reports what is new, and returns how many responses the main agent has added. */
  read(reader: TranscriptReader): number;
}

export function followTranscripts(): Transcripts {
  const conversations = new Map<string, number>();
  const followers = new Map<string, () => void>();
  const readerOf = new Map<string, TranscriptReader>();
  const news: { record: unknown; isMain: boolean }[] = [];

  const follow = (path: string, sinceMs: number, isMain: boolean) => {
    const take = (record: unknown) => {
      const isPast = Date.parse(textAt(record, 'timestamp')) < sinceMs;
      if (!isPast && !valueAt(record, 'isApiErrorMessage')) news.push({ record, isMain });
    };
    if (!followers.has(path)) followers.set(path, followRecords(path, take));
  };

  return {
    add: (path, sinceMs = 0) => void conversations.set(path, conversations.get(path) ?? sinceMs),
    read(reader) {
      for (const [path, sinceMs] of conversations) {
        follow(path, sinceMs, true);
        for (const subagent of subagentsOf(path)) follow(subagent, sinceMs, false);
      }
      for (const readOn of followers.values()) readOn();

      let responses = 0;
      for (const { record, isMain } of news.splice(0)) {
        const id = textAt(record, 'message.id');
        const tokens = apiTokens(valueAt(record, 'message.usage'));
        if (tokens && isMain && !readerOf.has(id)) responses++;
        // A response is written once for each of its blocks, and is paid for by the turn that first saw it.
        if (tokens && (readerOf.get(id) ?? reader) === reader) {
          readerOf.set(id, reader);
          reader.response(id, { model: textAt(record, 'message.model'), tokens });
        }
        const handlers = blockHandlers(reader, textAt(record, 'type'), isMain);
        for (const block of listAt(record, 'message.content')) dispatch(handlers, block);
      }
      return responses;
    },
  };
}

function subagentsOf(transcript: string): string[] {
  return pathsIn(transcript.replace(/\.jsonl$/, '/subagents')).filter((path) => path.endsWith('.jsonl'));
}

function blockHandlers(reader: TranscriptReader, author: string, isMain: boolean): Handlers {
  if (author === 'user') return { tool_result: (block) => reader.toolEnded(textAt(block, 'tool_use_id')) };
  if (author !== 'assistant') return {};
  return {
    text: (block) => isMain && reader.said(textAt(block, 'text')),
    tool_use: (block) =>
      reader.toolStarted(textAt(block, 'id'), textAt(block, 'name'), describeInput(valueAt(block, 'input'))),
  };
}
