import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { List, ListItem, Refuse } from './item.ts';

/** The stories of a `prd.json`, lowest `priority` first. Only `id`, `title` and `passes` are sure to be there. */
export function parseStories(source: string, refuse: Refuse): List {
  const errors: ParseError[] = [];
  const root = parseTree(source, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (source.trim() === '') refuse(0, 'the file is empty.');
  if (error || !root)
    return refuse(error?.offset ?? 0, `this is not valid JSON (${error ? inWords(error) : 'no value'}).`);

  const list = findNodeAtLocation(root, ['userStories']);
  if (list?.type !== 'array' || !list.children?.length) {
    return refuse(list?.offset ?? 0, 'expected "userStories": a list of at least one story.');
  }
  const stories = list.children.map((node) => ({ node, ...readStory(node, refuse) }));
  checkReferences(stories, refuse);
  const [branch, description] = [field(root, 'branchName'), field(root, 'description')];
  return {
    items: stories.toSorted((a, b) => a.priority - b.priority).map(({ item }) => item),
    description: typeof description === 'string' ? description.trim() : undefined,
    branch: typeof branch === 'string' && branch ? branch : undefined,
  };
}

function readStory(node: Node, refuse: Refuse): { item: ListItem; priority: number } {
  const [id, title] = [field(node, 'id'), field(node, 'title')];
  const passes = findNodeAtLocation(node, ['passes']);
  if (typeof id !== 'string' && typeof id !== 'number') return refuse(node.offset, 'this story needs an "id".');
  if (typeof title !== 'string' || !title.trim()) return refuse(node.offset, `story ${id} needs a "title".`);
  if (passes?.type !== 'boolean') return refuse((passes ?? node).offset, `story ${id} needs "passes": true or false.`);

  const strings = (key: string) => [field(node, key) ?? []].flat().map(asText).filter(Boolean);
  const criteria = strings('acceptanceCriteria').map((criterion) => `- ${criterion}`);
  const priority = Number(field(node, 'priority') ?? Number.NaN);
  return {
    priority: Number.isFinite(priority) ? priority : Number.MAX_SAFE_INTEGER,
    item: {
      id: String(id),
      title: `${id}: ${title}`,
      text: [title, ...strings('description'), ...criteria, ...strings('notes')].join('\n'),
      ticked: passes.value === true,
      dependsOn: strings('dependsOn'),
      tick: { start: passes.offset, end: passes.offset + passes.length, text: 'true' },
    },
  };
}

function checkReferences(stories: { node: Node; item: ListItem }[], refuse: Refuse): void {
  const byId = new Map<string, (typeof stories)[number]>();
  for (const story of stories) {
    if (byId.has(story.item.id)) refuse(story.node.offset, `two stories have the id ${story.item.id}.`);
    byId.set(story.item.id, story);
  }
  const cleared = new Set<string>();
  const visit = ({ node, item }: (typeof stories)[number], trail: string[]) => {
    if (cleared.has(item.id)) return;
    if (trail.includes(item.id))
      refuse(node.offset, `stories depend on each other: ${[...trail, item.id].join(' > ')}.`);
    for (const id of item.dependsOn) {
      visit(byId.get(id) ?? refuse(node.offset, `story ${item.id} depends on ${id}, which is not in the list.`), [
        ...trail,
        item.id,
      ]);
    }
    cleared.add(item.id);
  };
  for (const story of stories) visit(story, []);
}

function field(node: Node, key: string): unknown {
  const child = findNodeAtLocation(node, [key]);
  return child && getNodeValue(child);
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function inWords({ error }: ParseError): string {
  return printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
}
