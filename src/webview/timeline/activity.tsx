import type { Activity } from '../../core/model/events.ts';
import { clip } from '../../core/model/format.ts';
import { readable } from '../../core/model/readable.ts';

export function ActivityLines({ activity }: { activity: Activity[] }) {
  return activity.map((entry, index) => (
    <div key={index} class={`activity ${entry.kind}`}>
      {entry.by === 'checker' && <span class="tag">checker</span>}
      {entry.kind === 'tool' && <strong>{readable(entry.name)} </strong>}
      {readable(clip(entry.text.trim(), 4000))}
    </div>
  ));
}
