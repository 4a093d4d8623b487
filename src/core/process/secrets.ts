const SECRET_NAME =
  /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(TOKEN|APIKEY|WEBHOOK(_URL)?)(_|$)|(^|_)(KEYS?|PAT|PASS|AUTH|AUTHORIZATION|COOKIE|DSN)(_|$)/i;
/** A name such as `SSH_AUTH_SOCK` or `TOKEN_FILE` says where a secret is, and is not one. */
const POINTER_NAME =
  /^GIT_CONFIG_KEY_|_(FILE|PATH|DIR|SOCK|NAME|TYPE|METHOD|MODE|PROVIDER|HOST|DOMAIN|ENABLED|USER|USERNAME)$/i;
const URL_LOGIN = /(\w+):\/\/([^\s/:@]*):([^\s/]+)@/;
/** Anything shorter turns up in ordinary text, which masking it would garble. */
const SHORTEST = 8;
/** What a development set-up has in place of a secret, and the lines that frame every key. Tools print these all the time. */
const PLACEHOLDER =
  /^(password|postgres(ql)?|localhost|development|production|disabled|required|undefined|-----[A-Z ]+-----)$/i;

/** A secret of this shape may be an ordinary word as well. */
const WORD = /^[a-z][a-z_.-]{0,30}\d{0,4}$/i;

export type Mask = (text: string) => string;

/**
 * Replaces the value of each secret-looking variable with `[masked NAME]`. A value that is short or `ordinary` is
 * masked only where it stands as the password of its URL.
 */
export function secretMasker(sources: NodeJS.ProcessEnv[], ordinary: ReadonlySet<string> = new Set()): Mask {
  const masks = new Map([...secretNames(sources, ordinary)].map(([secret, name]) => [secret, `[masked ${name}]`]));
  for (const [name, value = ''] of sources.flatMap((env) => Object.entries(env))) {
    const [, , user, password] = URL_LOGIN.exec(value) ?? [];
    if (password) masks.set(`${user}:${password}@`, `${user}:[masked ${name}]@`);
  }
  if (masks.size === 0) return (text) => text;

  const longestFirst = [...masks.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((secret) => secret.replace(/[^\w\s]/g, '\\$&')).join('|'), 'g');
  return (text) => text.replace(pattern, (secret) => masks.get(secret) ?? '');
}

/** The name of each secret, by every way of writing it. A login counts whole, unless its password is a placeholder. */
export function secretNames(sources: NodeJS.ProcessEnv[], ordinary: ReadonlySet<string>): Map<string, string> {
  const names = new Map<string, string>();
  for (const [name, value = ''] of sources.flatMap((env) => Object.entries(env))) {
    const { user, password } = loginIn(value);
    const login = password && !PLACEHOLDER.test(password) && !ordinary.has(password) ? [`${user}:${password}@`] : [];
    const secrets = secretsIn(name, value).filter((secret) => !ordinary.has(secret));
    for (const spelling of [...login, ...secrets.flatMap(spellings)]) names.set(spelling, name);
  }
  return names;
}

export function wordLikeSecrets(sources: NodeJS.ProcessEnv[]): Set<string> {
  const secrets = sources.flatMap((env) => Object.entries(env)).flatMap(([name, value = '']) => secretsIn(name, value));
  return new Set(secrets.filter((secret) => WORD.test(secret)));
}

function secretsIn(name: string, value: string): string[] {
  const isSecret = SECRET_NAME.test(name) && !POINTER_NAME.test(name);
  // A key of several lines is often printed one line at a time.
  const whole = isSecret ? [value.trim(), ...value.split('\n').map((line) => line.trim())] : [];
  return [...whole, loginIn(value).password].filter((secret) => secret.length >= SHORTEST && !PLACEHOLDER.test(secret));
}

/** In `postgres://postgres:postgres@` the password is a word that the rest of the URL shows anyway, so it has none. */
function loginIn(value: string): { user: string; password: string } {
  const [, scheme = '', user = '', password = ''] = URL_LOGIN.exec(value) ?? [];
  return { user, password: scheme.includes(password) || user === password ? '' : password };
}

function spellings(secret: string): string[] {
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)];
}
