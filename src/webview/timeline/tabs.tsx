import type { ComponentChildren } from 'preact';
import { useChoice } from '../host/host.ts';

export interface Tab {
  name: string;
  content: ComponentChildren;
}

interface TabsProps {
  id: string;
  tabs: Tab[];
  tools?: ComponentChildren;
}

/** A row of buttons, each of which opens one thing below it. None is open at first, so nothing is loaded unasked. */
export function Tabs({ id, tabs, tools }: TabsProps) {
  const [chosen, choose] = useChoice(`${id}:tab`, '');
  const open = tabs.find(({ name }) => name === chosen);
  return (
    <>
      <div class="tabs">
        {tabs.map(({ name }) => (
          <button
            key={name}
            type="button"
            class="tab"
            aria-expanded={name === chosen}
            onClick={() => choose(name === chosen ? '' : name)}
          >
            {name}
          </button>
        ))}
        <div class="tools">{tools}</div>
      </div>
      {open && (
        <section key={open.name} class="tab-content" aria-label={open.name}>
          {open.content}
        </section>
      )}
    </>
  );
}
