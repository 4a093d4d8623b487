import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '../../model/format.ts';
import { Refusal } from '../../model/refusal.ts';
import { type CommandResult, runCommand } from '../../process/command.ts';
import type { Environment } from '../../process/environment.ts';
import { parseObject } from '../../store/files.ts';
import { complaintOf, type Oversight } from '../../workspace/landing/unattended.ts';

export interface Repository {
  host: string;
  /** `owner/name`. */
  name: string;
}

/** One repository on GitHub, reached through the person's `gh`. Paths are relative to the repository's own. */
export interface GitHub {
  repository: Repository;
  get<T>(path: string): Promise<T>;
  /** Every page of a list. `key` names the list in a reply that is an object. */
  list<T>(path: string, key?: string): Promise<T[]>;
  /** Is not tried again by itself, since a request that failed may still have had its effect. */
  send<T>(method: 'POST' | 'PATCH' | 'PUT', path: string, body: object): Promise<T>;
  graphql<T>(query: string, variables: object): Promise<T>;
  /** The log of a job of GitHub Actions, or the two ends of a very long one. Empty if it cannot be had. */
  log(job: number): Promise<string>;
  /** Tries again after a rate limit, a server's error or a lost connection, for as long as the deadline allows. */
  retrying<T>(work: () => Promise<T>): Promise<T>;
}

export class GitHubError extends Refusal {
  /** Of HTTP. 0 if there was no answer. */
  readonly status: number;
  /** How long to wait before another try, if one could help. */
  readonly retryMs?: number;

  constructor(message: string, status: number, retryMs?: number) {
    super('github', message);
    this.status = status;
    this.retryMs = retryMs;
  }
}

interface Connection extends Oversight {
  cwd: string;
  /** By the wall clock. */
  deadline: number;
}

const REQUEST_MS = 120_000;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 60_000;
const NEEDS_LOGIN = 4;
const SHOW_ESCAPES = '--allow-escape-sequences';

export function connect(repository: Repository, { cwd, deadline, supervisor, signal }: Connection): GitHub {
  const { host, name } = repository;
  const inRepository = (path: string) => `repos/${name}${path && `/${path}`}`;

  async function gh(args: string[], input?: string): Promise<CommandResult> {
    const command = ['gh', 'api', '--hostname', host, ...args];
    const result = await runCommand({
      command,
      cwd,
      env: environment(),
      input,
      timeoutMs: REQUEST_MS,
      supervisor,
      signal,
    });
    signal?.throwIfAborted();
    if (result.notStarted)
      throw new Refusal(
        'no-gh',
        'GitHub is reached through its command line, `gh`, which is not on the PATH. Install it.',
      );
    return result;
  }

  async function request<T>(method: string, path: string, body?: object): Promise<{ data: T; headers: string }> {
    const input = body && JSON.stringify(body);
    const result = await gh(['--include', '--method', method, path, ...(input ? ['--input', '-'] : [])], input);
    const [, status = '0', headers = '', text = ''] = /^HTTP\S* (\d+)(.*?)\r?\n\r?\n(.*)$/s.exec(result.stdout) ?? [];
    const data = parseObject<Complaint>(text);
    if (result.exitCode === 0 && data) return { data: data as T, headers };
    if (result.exitCode === NEEDS_LOGIN || status === '401')
      throw new Refusal('gh-login', `\`gh\` is not logged in to ${host}. Run \`gh auth login\`.`);
    throw errorOf(Number(status), headers, data ? wordsOf(data) : complaintOf(result));
  }

  async function retrying<T>(work: () => Promise<T>): Promise<T> {
    for (let backoffMs = FIRST_BACKOFF_MS; ; backoffMs = Math.min(2 * backoffMs, LONGEST_BACKOFF_MS)) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof GitHubError) || error.retryMs === undefined) throw error;
        const ms = Math.max(error.retryMs, backoffMs);
        if (Date.now() + ms > deadline) throw error;
        await sleep(ms, undefined, { signal });
      }
    }
  }

  return {
    repository,
    retrying,
    get: async <T>(path: string) => (await retrying(() => request<T>('GET', inRepository(path)))).data,
    send: async <T>(method: string, path: string, body: object) =>
      (await request<T>(method, inRepository(path), body)).data,
    graphql: async <T>(query: string, variables: object) =>
      (await retrying(() => request<{ data: T }>('POST', 'graphql', { query, variables }))).data.data,

    async list<T>(path: string, key?: string) {
      const all: T[] = [];
      for (let page = 1; ; page++) {
        const paged = `${inRepository(path)}${path.includes('?') ? '&' : '?'}per_page=100&page=${page}`;
        const { data, headers } = await retrying(() => request<T[] & Record<string, T[]>>('GET', paged));
        all.push(...(key ? (data[key] ?? []) : data));
        if (!/^link:.*rel="next"/im.test(headers)) return all;
      }
    },

    async log(job) {
      const path = inRepository(`actions/jobs/${job}/logs`);
      // A newer gh prints no coloured log without this flag, and an older one does not know it.
      const first = await gh([SHOW_ESCAPES, path]);
      const { exitCode, stdout } =
        first.exitCode !== 0 && first.output.includes(SHOW_ESCAPES) ? await gh([path]) : first;
      return exitCode === 0 ? stdout : '';
    },
  };
}

/** For a request that GitHub may rightly turn down. Gives `undefined` after one of these statuses. */
export async function unless<T>(statuses: number[], request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof GitHubError && error.retryMs === undefined && statuses.includes(error.status))
      return undefined;
    throw error;
  }
}

interface Complaint {
  message?: string;
  errors?: (string | { message?: string })[];
}

function wordsOf({ message, errors }: Complaint): string {
  const details = Array.isArray(errors) ? errors.map((each) => (typeof each === 'string' ? each : each.message)) : [];
  return clip([message, ...details].filter(Boolean).join(': ').replace(/\.$/, ''), 400);
}

function errorOf(status: number, headers: string, words: string): GitHubError {
  if (status === 0) return new GitHubError(`GitHub could not be reached: ${words}.`, status, 0);
  const header = (name: string) => Number(new RegExp(`^${name}: *(\\d+)`, 'im').exec(headers)?.[1]);
  if (status === 429 || /rate limit/i.test(words)) {
    const untilReset = header('x-ratelimit-remaining') === 0 && header('x-ratelimit-reset') * 1000 - Date.now();
    const ms = header('retry-after') * 1000 || untilReset || LONGEST_BACKOFF_MS;
    return new GitHubError(`GitHub's rate limit was reached: ${words}.`, status, ms);
  }
  return new GitHubError(`GitHub answered ${status}: ${words}.`, status, status >= 500 ? 0 : undefined);
}

/** The person's own, without what would make gh ask, colour or explain. */
function environment(): Environment {
  const { GH_FORCE_TTY, CLICOLOR_FORCE, GH_DEBUG, DEBUG, ...own } = process.env as Environment;
  return { ...own, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1', NO_COLOR: '1' };
}
