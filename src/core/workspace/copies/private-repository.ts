import { constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join, resolve } from 'node:path';
import { listFolder } from '../../store/files.ts';
import { git, gitLine, orNull } from '../git.ts';
import { encodePath, splitNames } from '../names.ts';
import { readIfThere } from '../objects/layout.ts';
import { inRepository } from '../repository.ts';
import { ruleFor } from '../scan/excludes.ts';

/** The settings that say who commits and how files are read. None of them names a remote or a place to write. */
const HARMLESS =
  /^(user\.(name|email)|filter\.lfs\.\w+|index\.sparse|core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths|abbrev|excludesfile|attributesfile|sparsecheckout(cone)?))$/;
const REFS = ['refs/heads', 'refs/tags', 'refs/remotes', 'refs/replace'];
const SHARED_FILES = ['shallow', 'info/attributes'];

/**
 * Gives `copy` a `.git` of its own, with the source's HEAD, refs and index. It borrows the source's objects, and the
 * source knows nothing of it. The `ignored` paths stay ignored, whatever the copy's `.gitignore` files say.
 */
export async function makePrivateRepository(source: string, copy: string, ignored: string[]): Promise<void> {
  const context = inRepository(source);
  const [places, branch, refs, settings] = await Promise.all([
    orNull(
      gitLine(context, ['rev-parse', '--show-object-format', '--git-dir', '--git-common-dir', '--revs-only', 'HEAD']),
    ),
    orNull(gitLine(context, ['symbolic-ref', '--quiet', 'HEAD'])),
    orNull(git(context, ['for-each-ref', '--format=%(objectname) %(refname)', ...REFS])),
    orNull(git(context, ['config', '--list', '-z'])),
  ]);
  const [format, gitFolder, commonFolder, commit] = places?.split('\n') ?? [];
  // A repository that git cannot open counts as none, as it does for a snapshot.
  if (!format || !gitFolder || !commonFolder) return;
  const [own, common, target] = [resolve(source, gitFolder), resolve(source, commonFolder), join(copy, '.git')];

  for (const folder of ['objects/info', 'objects/pack', 'refs/heads', 'refs/tags', 'info'])
    mkdirSync(join(target, folder), { recursive: true });
  const written = {
    config: configFor(format, settings ? splitNames(settings) : []),
    'packed-refs': refs ?? '',
    'objects/info/alternates': lines(lenders(join(common, 'objects'), join(target, 'objects'))),
    'info/exclude': encodePath(lines([readIfThere(join(common, 'info/exclude')), ...ignored.map(ruleFor)])),
    HEAD: lines([branch ? `ref: ${branch}` : `${commit}`]),
  };
  for (const [name, content] of Object.entries(written)) writeFileSync(join(target, name), content);
  const indexFiles = listFolder(own).filter((name) => /^(index|sharedindex\.\w+)$/.test(name));
  for (const [folder, names] of [
    [own, [...indexFiles, 'info/sparse-checkout']],
    [common, SHARED_FILES],
  ] as const)
    for (const name of names.filter((name) => existsSync(join(folder, name))))
      copyFileSync(join(folder, name), join(target, name), constants.COPYFILE_FICLONE);
}

/** The lender's own lenders are named too, because it may be a copy that is rebuilt or pruned while this one is in use. */
function lenders(objects: string, borrower: string): string[] {
  const further = readIfThere(join(objects, 'info/alternates')).match(/^[^#"\r\n].*/gm) ?? [];
  const all = [objects, ...further.map((path) => resolve(objects, path))];
  return all.filter((path) => path !== borrower && existsSync(path));
}

/** A setting comes as its key, and then its value on the next line. A key alone means `true`. */
function configFor(format: string, settings: string[]): string {
  const theirs = settings.map((setting) => setting.split(/\n(.*)/s)).filter(([key = '']) => HARMLESS.test(key));
  const ours = [
    ['core.repositoryFormatVersion', format === 'sha1' ? '0' : '1'],
    ...(format === 'sha1' ? [] : [['extensions.objectFormat', format]]),
    ['core.hooksPath', devNull],
    ['core.fsmonitor', 'false'],
    ['core.untrackedCache', 'false'],
    ['gc.auto', '0'],
    ['maintenance.auto', 'false'],
  ];
  return lines(
    [...theirs, ...ours].map(([key = '', value = 'true']) => {
      const [section, ...rest] = key.split('.');
      const quoted = value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n');
      return `[${section}${rest.length > 1 ? ` "${rest[0]}"` : ''}]\n  ${rest.at(-1)} = "${quoted}"`;
    }),
  );
}

function lines(texts: string[]): string {
  return texts.map((text) => `${text}\n`).join('');
}
