import type { ComponentChildren } from 'preact';
import type { PageAction } from '../../core/model/page.ts';
import { revealControls } from '../../core/model/readable.ts';
import { useHost } from '../host/host.ts';
import { Icon, type IconName } from './icon.tsx';

interface ActionProps {
  does: PageAction;
  look?: 'primary' | 'secondary' | 'quiet' | 'link';
  icon?: IconName;
  /** The name of a button that shows only its icon. */
  label?: string;
  children?: ComponentChildren;
}

/** A button that asks the editor for something. An exported page has none. */
export function Action({ does, look = 'quiet', icon, label, children }: ActionProps) {
  const { act } = useHost();
  if (!act) return null;
  return (
    <button type="button" class={look} title={label} aria-label={label} onClick={() => act(does)}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** Text that is a link in the editor, and stays text in an exported page. */
export function Link({ does, children }: Pick<ActionProps, 'does' | 'children'>) {
  if (!useHost().act) return <span>{children}</span>;
  return (
    <Action does={does} look="link">
      {children}
    </Action>
  );
}

/** `file:line`, which opens there unless it lies outside the repository. */
export function FileLocation({ file, line }: { file?: string; line?: number }) {
  if (!file) return null;
  const text = revealControls(line ? `${file}:${line}` : file);
  const outside = /^([/\\]|\w+:|\.\.[/\\])/.test(file);
  return (
    <span class="place beside">
      {outside ? text : <Link does={{ action: 'open-file', path: file, line }}>{text}</Link>}
    </span>
  );
}
