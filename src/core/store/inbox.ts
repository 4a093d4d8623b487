import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readJson, writeJson } from './files.ts';
import { newRunId } from './ids.ts';
import { poll } from './poll.ts';

export type Message =
  | { type: 'cancel' }
  | { type: 'pause' }
  | { type: 'resume' }
  | { type: 'note'; text: string }
  /** `path` is absolute. */
  | { type: 'saved'; path: string };

export function sendMessage(runFolder: string, message: Message): void {
  writeJson(join(runFolder, 'inbox', `${newRunId()}.json`), message);
}

/** Hands over each message once, in the order they were sent, beginning with those that are already waiting. */
export function watchInbox(runFolder: string, onMessage: (message: Message) => void, signal: AbortSignal): void {
  const inbox = join(runFolder, 'inbox');
  const look = () => {
    for (const name of listFolder(inbox)) {
      const message = readJson<Message>(join(inbox, name));
      rmSync(join(inbox, name), { recursive: true, force: true, maxRetries: 3 });
      if (message?.type) onMessage(message);
    }
  };
  void poll(40, look, signal);
}
