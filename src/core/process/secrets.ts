const SECRET_NAME =
  /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(TOKEN|APIKEY|WEBHOOK(_URL)?)(_|$)|(^|_)(KEYS?|PAT|PASS|AUTH|AUTHORIZATION|COOKIE|DSN)(_|$)/i;
/** A name such as `SSH_AUTH_SOCK` or `TOKEN_FILE` says where a secret is, and is not one. */
const POINTER_NAME =
  /^GIT_CONFIG_KEY_|_(FILE|PATH|DIR|SOCK|NAME|TYPE|METHOD|MODE|PROVIDER|HOST|DOMAIN|ENABLED|USER|USERNAME)$/i;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/;
/** Anything shorter turns up in ordinary text, which masking it would garble. */
const SHORTEST = 8;

/** Replaces the value of each secret-looking variable with `[masked NAME]`. */
export function secretMasker(env: NodeJS.ProcessEnv): (text: string) => string {
  const names = new Map<string, string>();
  for (const [name, value = ''] of Object.entries(env)) {
    for (const spelling of secretsIn(name, value).flatMap(spellings)) names.set(spelling, name);
  }
  if (names.size === 0) return (text) => text;

  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((secret) => secret.replace(/[^\w\s]/g, '\\$&')).join('|'), 'g');
  return (text) => text.replace(pattern, (secret) => `[masked ${names.get(secret)}]`);
}

function secretsIn(name: string, value: string): string[] {
  const isSecret = SECRET_NAME.test(name) && !POINTER_NAME.test(name);
  // A key of several lines is often printed one line at a time.
  const whole = isSecret ? [value.trim(), ...value.split('\n').map((line) => line.trim())] : [];
  return [...whole, URL_PASSWORD.exec(value)?.[1] ?? ''].filter((secret) => secret.length >= SHORTEST);
}

function spellings(secret: string): string[] {
  return [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)];
}
