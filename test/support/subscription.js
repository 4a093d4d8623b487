import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { readText, scratchFolder, writeFiles } from './scratch.js';

const HOSTS = ['api.anthropic.com', 'platform.claude.com', 'console.anthropic.com', 'claude.ai'];
const SCOPES = ['user:inference', 'user:profile'];

/**
 * Turns the environment of a scripted Claude Code into that of one with a made-up subscription. Its account's addresses
 * cannot be set, so it is given a proxy on loopback that answers for every host itself, and connects to none of them.
 *
 * `paths` holds what was asked for. After `expire()`, the first token is refused until it has been renewed.
 */
export async function subscribe({ ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL: model, ...env }) {
  // This would also keep it from asking for the account's usage. Telemetry and updates have switches of their own.
  delete env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC;
  const folder = scratchFolder();
  const names = `subjectAltName=${HOSTS.map((host) => `DNS:${host}`).join(',')}`;
  const newCertificate =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test';
  execFileSync('openssl', [...newCertificate.split(' '), '-addext', names], { cwd: folder, stdio: 'ignore' });

  const paths = [];
  let isExpired = false;
  const account = createTlsServer({ key: readText(folder, 'key'), cert: readText(folder, 'cert') }, (asked, answer) => {
    const path = asked.url.split('?')[0];
    const json = (status, body) =>
      answer.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    paths.push(path);
    if (path === '/v1/oauth/token')
      return json(200, { access_token: 'renewed', refresh_token: 'next', expires_in: 28_800, scope: SCOPES.join(' ') });
    if (path !== '/v1/messages') return json(404, {});
    if (isExpired && asked.headers.authorization !== 'Bearer renewed')
      return json(401, { type: 'error', error: { type: 'authentication_error', message: 'OAuth token has expired.' } });
    const toModel = forward(model + asked.url, { method: 'POST' }, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
    );
    asked.pipe(toModel.on('error', () => answer.destroy()));
  });
  const proxy = createServer((_, answer) => answer.writeHead(404).end()).on('connect', (_, socket) => {
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    account.emit('connection', socket);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');

  const login = { accessToken: 'made-up', refreshToken: 'made-up-too', expiresAt: Date.now() + 8 * 3600_000 };
  const claudeAiOauth = { ...login, scopes: SCOPES, subscriptionType: 'max' };
  writeFiles(env.CLAUDE_CONFIG_DIR, { '.credentials.json': JSON.stringify({ claudeAiOauth }) });
  const url = `http://127.0.0.1:${proxy.address().port}`;
  return {
    env: { ...env, HTTPS_PROXY: url, HTTP_PROXY: url, NODE_EXTRA_CA_CERTS: join(folder, 'cert') },
    paths,
    expire() {
      isExpired = true;
    },
  };
}
