import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { ifPossible } from '../../model/if-possible.ts';
import { git, orNull } from '../git.ts';
import { inStore } from './layout.ts';

/** Deletes the objects that cannot be read, which git would otherwise take for present and never write again. */
export async function dropDamagedObjects(store: string): Promise<void> {
  const objects = join(store, 'objects');
  for (const folder of readdirSync(objects).filter((name) => /^[0-9a-f]{2}$/.test(name))) {
    const files = readdirSync(join(objects, folder)).filter((name) => /^[0-9a-f]+$/.test(name));
    for (const file of files.map((name) => join(objects, folder, name)))
      if (!ifPossible(() => inflateSync(readFileSync(file)))) rmSync(file, { force: true });
  }
  // Another run may be writing a pack. Git gives it its index last, and reads no pack that has none.
  const packFiles = readdirSync(join(objects, 'pack'));
  for (const index of packFiles.filter((name) => /^pack-[0-9a-f]+\.idx$/.test(name))) {
    if (await orNull(git(inStore(store), ['verify-pack', join(objects, 'pack', index)]))) continue;
    const parts = packFiles.filter((name) => name.startsWith(index.replace(/idx$/, '')));
    for (const name of parts) rmSync(join(objects, 'pack', name), { force: true });
  }
}
