import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i;
const RULE = '-'.repeat(80);

/** The licence of every package that put at least one byte into the bundles that esbuild's `metafiles` describe. */
export function thirdPartyNotices(metafiles) {
  const bundled = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0);
  const folders = new Set(bundled.flatMap(([path]) => path.match(PACKAGE_FOLDER) ?? []));
  const notices = new Set([...folders].map(noticeFor).sort());
  return ['Donewhen includes the following software, each under its own licence.\n', ...notices].join(`\n${RULE}\n`);
}

function noticeFor(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => LEGAL_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, and states no licence.`);
  const credit = author ? `By ${author.name ?? author}\n` : '';
  const body = texts.join('\n\n') || 'The package names this licence and ships no copy of it.';
  return `${name} ${version}${license ? ` (${license})` : ''}\n${credit}\n${body}\n`;
}
