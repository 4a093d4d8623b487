import { decodeName, encodePath } from '../names.ts';
import type { Database } from './database.ts';

/** A file or link in a snapshot: git's mode (`100644`, `100755`, `120000`) and the id of its bytes. */
export interface Entry {
  mode: string;
  id: string;
}

/** By path. `null` is absent. */
export type Entries = Map<string, Entry | null>;

export interface TreeChange {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

/** Git's trees, read and written in this process. The work follows what differs, not the size of the tree. */
export interface Trees {
  compare(from: string | null, to: string | null, prefix?: string): Promise<TreeChange[]>;
  /** The file or folder at `path`. */
  find(tree: string, path: string): Promise<Entry | null>;
  overlay(tree: string, entries: Entries): Promise<string>;
}

type Listing = ReadonlyMap<string, Entry>;

const FOLDER = '40000';
const CACHED_LISTINGS = 1000;

export function openTrees(database: Database): Trees {
  const cache = new Map<string, Listing>();

  function remember(id: string, listing: Listing): Listing {
    if (cache.size >= CACHED_LISTINGS) cache.clear();
    cache.set(id, listing);
    return listing;
  }

  async function list(id: string | null): Promise<Listing> {
    if (id === null) return new Map();
    return cache.get(id) ?? remember(id, parseTree(await database.read(id), id.length / 2));
  }

  function save(listing: Listing): string {
    const id = database.write('tree', formatTree(listing));
    remember(id, listing);
    return id;
  }

  async function compare(from: string | null, to: string | null, prefix = ''): Promise<TreeChange[]> {
    if (from === to) return [];
    const [old, now] = await Promise.all([list(from), list(to)]);
    const changes: (TreeChange | Promise<TreeChange[]>)[] = [];
    for (const name of new Set([...old.keys(), ...now.keys()])) {
      const [before, after] = [old.get(name), now.get(name)];
      if (sameEntry(before, after)) continue;
      const change = { path: prefix + name, before: asFile(before), after: asFile(after) };
      if (change.before || change.after) changes.push(change);
      if (folderId(before) || folderId(after))
        changes.push(compare(folderId(before), folderId(after), `${change.path}/`));
    }
    return (await Promise.all(changes)).flat();
  }

  async function find(tree: string, path: string): Promise<Entry | null> {
    let entry: Entry | undefined = { mode: FOLDER, id: tree };
    for (const name of path.split('/')) entry = (await list(folderId(entry))).get(name);
    return entry ?? null;
  }

  /** A file replaces a folder of its name and the other way round. A folder left empty goes. */
  async function edit(tree: string | null, entries: Entries): Promise<Listing> {
    const listing = new Map(await list(tree));
    const below = new Map<string, Entries>();
    for (const [path, entry] of entries) {
      const slash = path.indexOf('/');
      const name = slash === -1 ? path : path.slice(0, slash);
      if (slash !== -1) below.set(name, (below.get(name) ?? new Map()).set(path.slice(slash + 1), entry));
      else if (entry) listing.set(name, entry);
      else if (asFile(listing.get(name))) listing.delete(name);
    }
    for (const [name, inner] of below) {
      const folder = folderId(listing.get(name));
      const edited = await edit(folder, inner);
      if (edited.size > 0) listing.set(name, { mode: FOLDER, id: save(edited) });
      else if (folder) listing.delete(name);
    }
    return listing;
  }

  return {
    compare,
    find,
    overlay: async (tree, entries) => (entries.size > 0 ? save(await edit(tree, entries)) : tree),
  };
}

export function sameEntry(a: Entry | null | undefined, b: Entry | null | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

export function asFile(entry: Entry | null | undefined): Entry | null {
  return entry && entry.mode !== FOLDER ? entry : null;
}

function folderId(entry: Entry | undefined): string | null {
  return entry?.mode === FOLDER ? entry.id : null;
}

/** Each entry is `<mode> <name>`, a zero byte and the id in binary. */
function parseTree(content: Buffer, idBytes: number): Listing {
  const listing = new Map<string, Entry>();
  for (let at = 0; at < content.length;) {
    const space = content.indexOf(0x20, at);
    const zero = content.indexOf(0, space);
    if (space === -1 || zero === -1) break;
    const mode = content.toString('latin1', at, space);
    at = zero + 1 + idBytes;
    listing.set(decodeName(content.subarray(space + 1, zero)), { mode, id: content.toString('hex', zero + 1, at) });
  }
  return listing;
}

/** Git sorts by bytes, and a folder as if its name ended in a slash. */
function formatTree(listing: Listing): Buffer {
  const rows = [...listing].map(([name, { mode, id }]) => {
    const bytes = encodePath(name).toString('latin1');
    const text = `${mode} ${bytes}\0${Buffer.from(id, 'hex').toString('latin1')}`;
    return { key: mode === FOLDER ? `${bytes}/` : bytes, text };
  });
  rows.sort((a, b) => (a.key < b.key ? -1 : 1));
  return Buffer.from(rows.map(({ text }) => text).join(''), 'latin1');
}
