import { describeEvidence, type Requirement } from '../../core/model/check.ts';
import { FileLocation } from '../parts/action.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/layout.tsx';

/** The goal as the checker divided it. A test that ran is stronger evidence than a line that was read, so each says which. */
export function Requirements({ requirements = [] }: { requirements?: Requirement[] }) {
  if (requirements.length === 0) return null;
  const met = requirements.filter((each) => each.met).length;
  return (
    <Section title="The goal" aside={`${met} of ${requirements.length} met`}>
      <ul class="stack">
        {requirements.map((requirement, index) => (
          <li key={index} class="marked">
            <Icon name={requirement.met ? 'done' : 'fails'} label={requirement.met ? 'Met' : 'Not met'} />
            <div>
              <strong>{requirement.text}</strong> <Evidence {...requirement} />
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Evidence(requirement: Requirement) {
  const { met, test, file, line } = requirement;
  if (test || !line) return <span class="muted beside">{describeEvidence(requirement)}</span>;
  return (
    <>
      <span class="muted beside">{met ? 'only read:' : 'not met:'}</span> <FileLocation file={file} line={line} />
    </>
  );
}
