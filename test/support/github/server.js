import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { git } from '../scratch.js';
import { describedApi } from './description.js';

const REPOSITORY = '/repos/{owner}/{repo}';
const TOKEN = 'made-up-token';

/**
 * GitHub for one repository, acme/shop, whose git is the bare repository `remote`. The real `gh` reaches it as its proxy,
 * with `env`. A test changes what it does through the fields of the result:
 *
 *   checks(sha, pull)      the check runs of a commit: { name, conclusion, log }; no conclusion means still running
 *   before(request)        sees each request, as `GET pulls/2`, and may give [status, body, headers] to answer in its place
 *   after(request)         the same, once the request has had its effect
 */
export async function startGitHub(remote) {
  const api = await describedApi();
  const hub = {
    repository: { permissions: { admin: false, pull: true, push: true } },
    issues: [],
    comments: [],
    pulls: [],
    threads: [],
    statuses: () => [],
    workflows: () => [],
    checks: () => [{ name: 'test', conclusion: 'success' }],
    hasDrafts: true,
    pageSize: 100,
    requests: [],
    faults: [],
  };
  const logs = [];
  const routes = routesOf(hub, remote, logs);

  async function answer(request) {
    const url = new URL(request.url);
    if (url.host === 'logs.github.localhost') return [200, logs[url.pathname.slice(1)]];
    if (url.host !== 'api.github.localhost') throw new Error(`gh asked for ${url}`);
    if (request.headers.authorization !== `token ${TOKEN}`) return [401, { message: 'Bad credentials' }];
    const body = request.method === 'GET' ? undefined : await json(request);
    const path = url.pathname.replace(/^\/(repos\/acme\/shop\/?)?/, '');
    const name = `${request.method} ${path}`;
    hub.requests.push(name);
    if (path === 'graphql') {
      api.checkQuery(body.query);
      return (await hub.before?.(name)) ?? [200, { data: answerQuery(hub, body) }];
    }
    for (const [route, handle] of Object.entries(routes)) {
      const match = new RegExp(`^${route.replace(/\{\w+\}/g, '([^/]+)')}$`).exec(name);
      if (!match) continue;
      const [method, template] = route.split(' ');
      const replyWith = api.accept(method, [REPOSITORY, template].filter(Boolean).join('/'), url.searchParams, body);
      const instead = await hub.before?.(name);
      const own = instead ?? handle(match[1], { body, query: url.searchParams, page: (all) => pageOf(all, url, hub) });
      const [status, data, headers] = (await hub.after?.(name)) ?? own;
      return [status, status === 302 ? '' : replyWith(status, data), headers];
    }
    throw new Error(`Nothing answers ${name}`);
  }

  const server = createServer(async (request, response) => {
    const [status, body, headers] = await answer(request).catch((error) => {
      hub.faults.push(error.message);
      return [418, { message: error.message }];
    });
    const isText = typeof body === 'string';
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...headers });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = `http://127.0.0.1:${server.address().port}`;
  const quiet = { GH_TELEMETRY: 'false', DO_NOT_TRACK: '1', GH_NO_UPDATE_NOTIFIER: '1' };
  return Object.assign(hub, {
    env: { GH_HOST: 'github.localhost', GH_TOKEN: TOKEN, HTTP_PROXY: proxy, HTTPS_PROXY: proxy, ...quiet },
    close: () => void server.close().closeAllConnections(),
  });
}

function routesOf(hub, remote, logs) {
  const tip = (branch) => git(remote, 'rev-parse', `refs/heads/${branch}`);
  const pullOf = (number) => hub.pulls.find((pull) => pull.number === Number(number));
  const shown = ({ branch, base, mergedSha, ...pull }) => ({
    ...pull,
    node_id: `PR_${pull.number}`,
    html_url: `http://github.localhost/acme/shop/pull/${pull.number}`,
    head: { ref: branch, sha: mergedSha ?? tip(branch) },
    base: { ref: base },
  });
  const listed = ([items, headers], key, more) => [200, key ? { ...more, [key]: items } : items, headers];
  const checkRun = ({ log, ...check }) => ({
    id: logs.push(log ?? '') - 1,
    status: check.conclusion ? 'completed' : 'in_progress',
    app: { slug: 'github-actions' },
    ...check,
  });
  const runs = new Map();

  return {
    'GET ': () => [200, { full_name: 'acme/shop', default_branch: 'main', ...hub.repository }],
    'GET issues': (_, { page }) => listed(page(hub.issues)),
    'GET issues/{issue_number}': (number) => {
      const issue = hub.issues.find((each) => each.number === Number(number));
      return issue ? [200, issue] : [404, { message: 'Not Found' }];
    },
    'GET issues/{issue_number}/comments': (_, { page }) => listed(page(hub.comments)),
    'GET pulls': (_, { page, query }) =>
      listed(page(hub.pulls.filter(({ branch }) => `acme:${branch}` === query.get('head')).map(shown))),
    'POST pulls': (_, { body: { head, ...fields } }) => {
      if (fields.draft && !hub.hasDrafts)
        return [422, { message: 'Draft pull requests are not supported in this repository.' }];
      hub.pulls.push({ number: 100 + hub.pulls.length, state: 'open', mergeable: true, branch: head, ...fields });
      return [201, shown(hub.pulls.at(-1))];
    },
    'GET pulls/{pull_number}': (number) => [200, shown(pullOf(number))],
    'PATCH pulls/{pull_number}': (number, { body }) => [200, shown(Object.assign(pullOf(number), body))],
    'PUT pulls/{pull_number}/merge': (number, { body }) => {
      const pull = pullOf(number);
      if (pull.draft || pull.state !== 'open') return [405, { message: 'Pull Request is not mergeable' }];
      if (body.sha !== tip(pull.branch)) return [409, { message: 'Head branch was modified' }];
      return [200, { merged: true, sha: mergePull(remote, pull) }];
    },
    'GET commits/{ref}/check-runs': (sha, { page }) => {
      const pull = hub.pulls.find(({ branch, state }) => state === 'open' && tip(branch) === sha);
      const all = hub.checks(sha, pull).map((check) => {
        const key = `${sha} ${check.name} ${check.conclusion}`;
        return runs.get(key) ?? runs.set(key, checkRun(check)).get(key);
      });
      return listed(page(all), 'check_runs', { total_count: all.length });
    },
    'GET commits/{ref}/status': (sha, { page }) => listed(page(hub.statuses(sha)), 'statuses'),
    'GET actions/runs': (_, { page, query }) => listed(page(hub.workflows(query.get('head_sha'))), 'workflow_runs'),
    'GET actions/jobs/{job_id}/logs': (job) => [302, '', { location: `http://logs.github.localhost/${job}` }],
  };
}

/** Squashes it onto its base, so that the base gets a commit which the pull request never had. */
function mergePull(remote, pull) {
  const tree = git(remote, 'merge-tree', '--write-tree', pull.base, pull.branch);
  const commit = git(remote, 'commit-tree', tree, '-p', pull.base, '-m', pull.title);
  git(remote, 'update-ref', `refs/heads/${pull.base}`, commit);
  const mergedSha = git(remote, 'rev-parse', pull.branch);
  Object.assign(pull, { state: 'closed', merged_at: '2027-01-01T00:00:00Z', mergedSha });
  return commit;
}

function answerQuery(hub, { query, variables }) {
  if (query.startsWith('mutation')) {
    hub.pulls.find(({ number }) => `PR_${number}` === variables.id).draft = false;
    return { markPullRequestReadyForReview: { pullRequest: { isDraft: false } } };
  }
  const from = Number(variables.after ?? 0);
  const to = from + hub.pageSize;
  const pageInfo = { hasNextPage: to < hub.threads.length, endCursor: String(to) };
  const reviewThreads = { pageInfo, nodes: hub.threads.slice(from, to) };
  return { repository: { pullRequest: { latestReviews: { nodes: [] }, reviewThreads } } };
}

function pageOf(all, url, { pageSize }) {
  const page = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', page + 1);
  const headers = page * pageSize < all.length ? { link: `<${next}>; rel="next"` } : {};
  return [all.slice((page - 1) * pageSize, page * pageSize), headers];
}
