import { isUtf8 } from 'node:buffer';

// To git and to Linux a name is bytes. One that is not UTF-8 travels as lone surrogates, U+DC80 to U+DCFF, one for each
// high byte, so that such a file is recorded and restored under its own name.
const RAW_BYTE = /[\udc80-\udcff]/u;

/** Git's `-z` output as strings. */
export function splitNames(output: Buffer): string[] {
  if (isUtf8(output)) return output.toString().split('\0').slice(0, -1);
  const records = output.toString('latin1').split('\0').slice(0, -1);
  return records.map((record) => record.replace(/[^/]+/g, (name) => decodeName(Buffer.from(name, 'latin1'))));
}

/** Strings as git's `-z` input. */
export function joinNames(records: readonly string[]): Buffer {
  return encodePath(records.map((record) => `${record}\0`).join(''));
}

export function decodeName(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

export function encodePath(path: string): Buffer {
  if (!RAW_BYTE.test(path)) return Buffer.from(path);
  const parts = path.split(/([\udc80-\udcff]+)/u);
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')));
}

/** The folders above `path`, outermost first: `a/b/c` gives `a` and `a/b`. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let end = path.indexOf('/'); end !== -1; end = path.indexOf('/', end + 1)) parents.push(path.slice(0, end));
  return parents;
}

/** The member of `list` that is `path` or a folder above it. Folders end in a slash. */
export function coverOf(list: ReadonlySet<string>, path: string): string | undefined {
  if (list.has(path)) return path;
  return parentsOf(path)
    .map((parent) => `${parent}/`)
    .find((folder) => list.has(folder));
}
