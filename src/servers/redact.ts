// Nobody can tell a password from a setting by looking, so arguments are hidden unless they are of a harmless shape.
import { UPWARD_LAUNCHER } from './gateway-launch';
import { MASK, withoutSecrets } from './hide-secrets';
import type { Launch } from './launch';
import { isOwnHookCommand } from './own-commands';
import { SECRET_NAME } from './secret-name';
import { unwrap } from './unwrap';

export { MASK, SECRET_NAME, withoutSecrets };

const SECRET_SHORT_FLAG = /^-[aktu]$|^-p$/i;
const VARIABLE = /^\$\{[\w:.]+\}$/;
const COMMON_WORD =
  /^(npx|npm|bunx?|pnpm|yarn|uvx?|pipx|node|python3?|docker|podman|cmd|(ba|z)?sh|env|exec|dlx|run|tool|start|serve|server|mcp|stdio|https?|sse|true|false)$/;

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[^]*?(?:-----END [A-Z ]*-----|$)/g;
/** A one-letter option means a password only to some programs: `mysql -pWORD`, but `mkdir -p folder`. */
const PASSWORD_OPTION =
  /(\b(?:(?:mysql|mariadb|mongo|sshpass|sqlcmd|7z|(?:docker|podman|az|oc|cf|helm registry) login)\w*\b[^\n|;&]{0,200}? -[pP]|redis-cli\b[^\n|;&]{0,200}? -a|ldap\w+\b[^\n|;&]{0,200}? -w) ?)(?:"[^"\n]*"|'[^'\n]*'|[^\s`]+)/g;
/** As in `curl -u name:word`, and in connection strings without a scheme. */
const USER_AND_PASSWORD =
  /((?:\s(?:-[uU]|--user)[ =]?["']?[\w.@-]+|(?<![\w./-])[\w.-]+(?=:[^\s@/:]{1,256}@\w)):)[^\s"'`@]+/g;
/** Outside a header, “basic” before a plain word is English. */
const CREDENTIAL = /(authorization\W{1,5})?\b(bearer|basic)\s+([^\s"']+)/gi;
const SPOKEN_PASSWORD = /(\b(?:pass(?:word|phrase)|token|secret|api key)(?: is:? | (?=["'`]))["'`]?)[^\s"'`]+/gi;
/** `name=value` and `name: value` with a secret name, as code, JSON or Markdown write them. */
const NAMED_VALUE = new RegExp(
  String.raw`(?<name>(?<![\w-])(?=[\w-]{0,80}?(?=[\w-])(?:${SECRET_NAME.source}))[\w-]+[\\"'*\x60]{0,2}[ \t]*[:=]\**[ \t]*)` +
    String.raw`(?:(?<quote>\\?["'\x60]).{0,1000}?\k<quote>|\\?["']?[^\s"',}]+)`,
  'gi',
);
const SHORTEST_FRAGMENT = 4;

/**
 * A report may be passed on, so it shows only flags, programs and paths.
 * Someone who is asked to run a command must see what it does, so for `consent` short plain words show too.
 */
export type Audience = 'report' | 'consent';

/** A launch as one line. Variables and headers appear by name only. */
export function describeLaunch(launch: Launch, audience: Audience): string {
  if (launch.transport !== 'stdio')
    return [redactUrl(launch.url), ...Object.keys(launch.headers).map((header) => `${header}: ${MASK}`)].join(' ');
  return [
    ...Object.keys(launch.env).map((variable) => `${variable}=${MASK}`),
    ...redactArguments([launch.command, ...launch.args], audience),
  ].join(' ');
}

/** A command and its arguments, one for one, with whatever could be a secret hidden. */
export function redactArguments(words: readonly string[], audience: Audience = 'report'): string[] {
  const [command = '', ...args] = words;
  const { kind, name } = unwrap({ transport: 'stdio', command, args, env: {}, cwd: '' });
  const program = kind !== 'url' && /^[\w@/.-]+$/.test(name) ? name : undefined;
  let previous = '';
  return words.map((word) => {
    if (word === UPWARD_LAUNCHER || isOwnHookCommand(word) || (previous === '--digest' && /^[\da-f]{32}$/.test(word))) {
      previous = word;
      return word;
    }
    if (/^\s*[[{]/.test(word)) return MASK;
    const header = /^([\w-]+):(?![\\/]|latest$|v?\d+\.)/.exec(word);
    if (header) return `${header[0]}${MASK}`;
    const followsSecretFlag = /^-[\w-]+$/.test(previous) && SECRET_NAME.test(previous) && !word.startsWith('--');
    if (followsSecretFlag && !VARIABLE.test(word)) {
      previous = MASK;
      return MASK;
    }
    // One argument can be a whole shell line.
    return word.replace(/\S+/g, (part) => {
      const isProgram =
        program !== undefined &&
        part.startsWith(program) &&
        /^((@|==|:)[\w.^~-]{1,20})?$/.test(part.slice(program.length));
      const shown = isProgram ? part : redactWord(part, previous, audience);
      previous = part;
      return shown;
    });
  });
}

export function redactUrl(url: string): string {
  const [, scheme = '', userInfo, host = '', route = '', query = ''] =
    /^([\w+.:-]+:\/\/)?([^/?#]*@|(?=[^]*@)[^/?#@]*:(?!\d+[/?#])[^]*@)?([^/?#;&=]*)([^?#;]*)([^]*)$/.exec(url) ?? [];
  const segments = route.replace(/[^/]+/g, (segment) => (isPlain(segment) || /^v\d+$/.test(segment) ? segment : MASK));
  const labels = host.replace(/[^.]+/g, (label) => (looksRandom(label) ? MASK : label));
  return `${scheme}${userInfo ? `${MASK}@` : ''}${labels}${segments}${query && `?${MASK}`}`;
}

/**
 * Free text, such as a server's error output or a comment, without known secrets and without anything shaped like one.
 */
export function redactText(text: string, known: readonly string[] = []): string {
  // Here a short secret goes even from the middle of a word.
  const withoutKnown = known.reduce((rest, secret) => rest.replaceAll(secret, MASK), withoutSecrets(text, known));
  return known
    .reduce(withoutCutOff, withoutKnown)
    .replace(PRIVATE_KEY, (key) => key.replace(/[^\r\n]+/g, MASK))
    .replace(/\b[a-z][\w+.-]{0,30}:\/\/(?:[^\s/:@]{0,256}:\S{1,256}@)?[^\s"'<>)]+/gi, redactUrl)
    .replace(CREDENTIAL, (whole, header: string | undefined, scheme: string, value: string) =>
      !header && /^basic$/i.test(scheme) && /^[a-z]{1,16}[,.]?$/.test(value)
        ? whole
        : `${header ?? ''}${scheme} ${MASK}`,
    )
    .replace(PASSWORD_OPTION, `$1${MASK}`)
    .replace(USER_AND_PASSWORD, `$1${MASK}`)
    .replace(SPOKEN_PASSWORD, `$1${MASK}`)
    .replace(NAMED_VALUE, `$<name>$<quote>${MASK}$<quote>`)
    .replace(/(?<![\w-])(--[\w-]+ )("[^"\n]*"|'[^'\n]*'|[^\s"'-][^\s"']*)/g, (pair, flag: string) =>
      SECRET_NAME.test(flag) ? flag + MASK : pair,
    )
    .replace(/[\w+-]{12,}/g, (word) => (looksRandom(word) ? MASK : word));
}

/** Long output is cut to size before it gets here, and the cut can fall inside a secret. */
function withoutCutOff(text: string, secret: string): string {
  let rest = text;
  for (let length = secret.length - 1; length >= SHORTEST_FRAGMENT; length--) {
    if (rest.startsWith(secret.slice(-length))) rest = MASK + rest.slice(length);
    if (rest.endsWith(secret.slice(0, length))) rest = rest.slice(0, -length) + MASK;
  }
  return rest;
}

function redactWord(word: string, previous: string, audience: Audience): string {
  if (VARIABLE.test(word) || /^--[a-z][a-z\d-]*$|^-[a-z]{1,3}$|^[-|&;<>]+$/i.test(word))
    return looksRandom(word) ? MASK : word;
  const assignment = /^(-{0,2}[a-z_][\w.-]*)=([^]+)$/i.exec(word);
  if (assignment && !looksRandom(assignment[1]!)) {
    const [, name = '', value = ''] = assignment;
    const mayBeShown = VARIABLE.test(value) || (name.startsWith('-') && !SECRET_NAME.test(name));
    return `${name}=${mayBeShown ? redactWord(value, name, audience) : MASK}`;
  }
  if (
    /^-|^bearer$/i.test(previous) &&
    !previous.includes('=') &&
    (SECRET_NAME.test(previous) || SECRET_SHORT_FLAG.test(previous))
  )
    return MASK;
  if (word.includes('://')) return redactUrl(word);
  // A variable that a container takes from outside.
  if (/^(-e|--env)$/.test(previous) && /^[A-Z_]+$/.test(word)) return word;
  const isPath =
    /^(\/|\.\.?([\\/]|$)|~|\$\{\w+\}|[a-z]:\\)|\.(m?js|cjs|ts|py|sh|jar|json|ya?ml|toml|db)$/i.test(word) &&
    /^[\w./\\:~${}@-]+$/.test(word);
  return (isPath && !looksRandom(word)) || COMMON_WORD.test(word) || (audience === 'consent' && isPlain(word))
    ? word
    : MASK;
}

function isPlain(word: string): boolean {
  return (
    VARIABLE.test(word) ||
    (/^([a-z]+([-.,][a-z]+)*|\d{1,5})$/.test(word) && word.length <= 16 && !SECRET_NAME.test(word))
  );
}

/** Long, with digits among the letters or with capitals and small letters mixed throughout. */
export function looksRandom(text: string): boolean {
  return (text.match(/[a-z\d]{10,}/gi) ?? []).some(
    (run) =>
      /\d[a-z]+\d|[a-z]\d{4}|\d{4}[a-z]|\d{12}/i.test(run) ||
      run.length >= 32 ||
      (run.match(/[a-z][A-Z]/g) ?? []).length * 5 > run.length,
  );
}
