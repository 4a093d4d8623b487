import { constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { devNull } from 'node:os';
import { join, resolve } from 'node:path';
import { listFolder, readIfThere } from '../../store/files.ts';
import { git, gitLine, orNull } from '../git.ts';
import { encodePath, joinNames, splitNames } from '../names.ts';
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
export async function makePrivateRepository(
  source: string,
  copy: string,
  { ignored, isFromCopy }: { ignored: string[]; isFromCopy: boolean },
): Promise<void> {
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
  // Another copy may be rebuilt or pruned while this one is in use. Its own objects are few, and say whose it borrows.
  if (isFromCopy) await cp(join(common, 'objects'), join(target, 'objects'), { recursive: true });
  else writeFileSync(join(target, 'objects/info/alternates'), lines([join(common, 'objects')]));
  const written = {
    config: configFor(format, settings ? splitNames(settings) : []),
    'packed-refs': refs ?? '',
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

/** A snapshot of the copy must hold all of its tree, and passes over an ignored file unless the index names it. */
export async function followIfIgnored(copy: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const asking = inRepository(copy, { GIT_LITERAL_PATHSPECS: '0' });
  const input = await orNull(git(asking, ['check-ignore', '-z', '--stdin'], { input: joinNames(paths) }));
  const add = ['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'];
  if (input) await git(inRepository(copy), add, { input });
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
