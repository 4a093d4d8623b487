const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5z';

/** Strokes on a 16 by 16 grid. */
const SHAPES = {
  done: `${RING}M5.25 8.25l1.9 1.9 3.6-4.05`,
  stopped: `${RING}M6 6h4v4H6z`,
  blocked: 'M8 2l6.5 11.5h-13zM8 6.5v3.25M8 11.6v.05',
  running: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  waiting: `${RING}M8 4.75V8l2.25 1.5`,
  open: RING,
  fails: `${RING}M5.9 5.9l4.2 4.2M10.1 5.9l-4.2 4.2`,
  flat: `${RING}M5.5 8h5`,
  better: `${RING}M8 10.75v-5.5M5.75 7.5L8 5.25l2.25 2.25`,
  info: `${RING}M8 7.5V11M8 5.15v.05`,
  chevron: 'M6 3.5L10.5 8 6 12.5',
  diff: 'M3.5 1.75h6l3 3v9.5h-9zM6 6.75h4M8 4.75v4M6 11.25h4',
  restore: 'M2.5 2.5V6H6M2.75 5.9A5.6 5.6 0 1 1 2.6 9.5',
  export: 'M8 10V2M5 4.75L8 1.75l3 3M2.75 9v4.75h10.5V9',
  file: 'M9 2.5h4.5V7M13.25 2.75L7.5 8.5M6.5 3h-4v10.5H13v-4',
  note: 'M2 3h12v8H7.5l-3 2.75V11H2z',
};

export type IconName = keyof typeof SHAPES;

/** With a `label` the icon is read aloud; without one it only decorates the words beside it. */
export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={SHAPES[name]} />
    </svg>
  );
}
