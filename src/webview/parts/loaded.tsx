import type { ComponentChildren } from 'preact';
import type { DetailKind, DetailRequest, Details } from '../../core/model/page.ts';
import { useDetail } from '../host/host.ts';

interface LoadedProps<K extends DetailKind> {
  request: DetailRequest<K>;
  /** Loads again whenever this changes. */
  version?: string;
  children: (value: Details[K]) => ComponentChildren;
}

export function Loaded<K extends DetailKind>({ request, version, children }: LoadedProps<K>) {
  const reply = useDetail(request, version);
  if (!reply) return <p class="empty loading">Loading…</p>;
  return 'problem' in reply ? <p class="empty">{reply.problem}</p> : children(reply.value);
}
