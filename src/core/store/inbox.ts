import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, makeFolder, PRIVATE_FILE, readJson, writeJson } from './files.ts';
import { newRunId } from './ids.ts';
import { poll } from './poll.ts';

export type Message =
  | { type: 'cancel' }
  | { type: 'pause' }
  | { type: 'resume' }
  | { type: 'note'; text: string }
  /** `path` is absolute. `before` is what the file held until then, in base64. */
  | { type: 'saved'; path: string; before?: string };

const CANCEL = '.cancel';

export function sendMessage(runFolder: string, message: Message): void {
  const path = join(makeFolder(join(runFolder, 'inbox')), newRunId());
  // A cancel is an empty file, which even a full disk has room for.
  if (message.type === 'cancel') writeFileSync(path + CANCEL, '', { mode: PRIVATE_FILE });
  else writeJson(`${path}.json`, message);
}

/** Hands over each message once, in the order they were sent, beginning with those that are already waiting. */
export function watchInbox(runFolder: string, onMessage: (message: Message) => void, signal: AbortSignal): void {
  const inbox = makeFolder(join(runFolder, 'inbox'));
  const look = () => {
    for (const name of listFolder(inbox)) {
      const message: Message | null = name.endsWith(CANCEL) ? { type: 'cancel' } : readJson<Message>(join(inbox, name));
      rmSync(join(inbox, name), { recursive: true, force: true, maxRetries: 3 });
      if (message?.type) onMessage(message);
    }
  };
  void poll(40, look, signal);
}
