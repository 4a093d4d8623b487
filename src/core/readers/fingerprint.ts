import { hash } from 'node:crypto';
import { outerLines } from './lines.ts';

/** What differs between two runs that went the same way. Other numbers stay: `got 3` and `got 4` are different news. */
const NOISE = [
  /(?:\/private)?(?:\/tmp|\/var\/folders|\/var\/tmp|\\Temp)[\\/][^\s:'")]*/gi,
  /\b\d{4}[-/]\d\d[-/]\d\d(?:[T _]\d\d[:_]\d\d[:_]\d\d(?:[.,_]\d+)?Z?)?/g,
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\w{3} +\d\d?|\d\d? \w{3})\b/g,
  /\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?\b/g,
  /\b\d+(?:\.\d+)? ?(?:[nµum]?s|m|min|secs?|seconds?|milliseconds?)(?![a-z])/g,
  /\b(?:duration(?:_ms)?|elapsed|time|took|seed|pid|process|port|goroutine|line|node)["']?[ :=]{1,3}\d+(?:\.\d+)?/gi,
  /\b0x[\da-f]{4,}\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{12,}\b/gi,
  /(?<=[A-Za-z\]>]|\.\d{1,3}):\d+(?::\d+)?\b|(?<=\w)\(\d+,\d+\)|(?<=' )\(\d+\)|(?<=\w)\[\d{3,}\]|==\d+==/g,
  /^[\s>]*\d+ ?[|│]|^\s*\d+:\d+\b/g,
];

/** A hash of what the output says, whatever its times, addresses, line numbers, temporary paths and order of lines. */
export function fingerprint(output: string): string {
  const lines = outerLines(output).filter(Boolean).map(withoutNoise).sort();
  return hash('sha256', lines.join('\n')).slice(0, 16);
}

function withoutNoise(line: string): string {
  const quiet = /[\d/\\]/.test(line) ? NOISE.reduce((text, noise) => text.replace(noise, '#'), line) : line;
  // Rules and columns are padded to fit the numbers beside them.
  return quiet.replace(/([\s=_-])\1+/g, '$1').trim();
}
