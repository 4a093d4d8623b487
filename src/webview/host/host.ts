import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import {
  type DetailKind,
  type DetailReply,
  type DetailRequest,
  detailKey,
  type PageAction,
  type RunView,
} from '../../core/model/page.ts';

/** What stands behind the page: the editor, or the data inside an exported file. */
export interface Host {
  start(page: { showRun(view: RunView): void; showProblem(problem: string): void }): void;
  load(request: DetailRequest): Promise<DetailReply>;
  /** Absent in an exported page, which has no actions. */
  act?(action: PageAction): void;
  /** What the reader has opened and chosen. The editor discards a hidden page, and this outlives it. */
  recall(key: string): unknown;
  remember(key: string, value: unknown): void;
}

export const HostContext = createContext<Host | null>(null);

export function useHost(): Host {
  const host = useContext(HostContext);
  if (!host) throw new Error('The report was drawn outside its host.');
  return host;
}

/** `undefined` at first. When the request or `version` changes, the last reply stays until the next one comes. */
export function useDetail<K extends DetailKind>(request: DetailRequest<K>, version?: string) {
  const host = useHost();
  const [reply, setReply] = useState<DetailReply<K>>();
  const asked = request as DetailRequest;
  useEffect(() => {
    let wanted = true;
    host.load(asked).then((loaded) => wanted && setReply(loaded as DetailReply<K>));
    return () => {
      wanted = false;
    };
  }, [detailKey(asked), version]);
  return reply;
}

/** A choice of the reader's, which follows `fallback` until they make it. */
export function useChoice<T>(key: string, fallback: T): [T, (value: T) => void] {
  const host = useHost();
  const [choice, setChoice] = useState(host.recall(key) as T | undefined);
  const choose = (value: T) => {
    host.remember(key, value);
    setChoice(value);
  };
  return [choice ?? fallback, choose];
}
