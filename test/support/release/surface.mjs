// All that a program can rely on, as lines. A later release may add lines, and must keep every one.
import { tools } from '../sandbox.mjs';
import { read, writeConversation } from '../transcripts.mjs';
import { installServers, ORIGINAL } from './workspace.mjs';

/** In this order, since some leave files that later ones need. */
const JSON_COMMANDS = [
  'scan --probe',
  'import-tools ledger ../tools.json',
  'scan --hosts',
  'inspect ../request.json',
  'count CLAUDE.md',
  'snapshot',
  'check',
  'resolve bread',
  'conversations',
  'conversations --show first',
  'conversations --use',
  'compare --pair first,second,chores',
  'cost --with pointers',
  'fix --to 1000',
  'fix --apply to-gateway --only depot --write',
  'tools list',
  'tools describe depot.depot_1',
  'tools call depot.depot_1',
  'undo',
];

/** What the help shows. `refusedAmong` finds out about the options that it hides. */
export async function commandLineSurface(box, words = []) {
  const { stdout } = await box.cli(...words, '--help');
  const name = ['context-budget', ...words].join(' ');
  const entriesUnder = (heading) =>
    (stdout.split(`\n${heading}:\n`)[1] ?? '')
      .split('\n\n')[0]
      .split(/^ {2}(?=\S)/m)
      .slice(1);
  const lines = [name];
  for (const option of entriesUnder('Options')) {
    const [, flag, value] = /(--[\w-]+)( [<[])?/.exec(option);
    const choices = /\(choices:([^)]*)\)/.exec(option)?.[1].match(/(?<=")[\w.-]+(?=")/g) ?? [];
    lines.push(`${name} ${flag}${value ? ' VALUE' : ''}`, ...choices.map((choice) => `${name} ${flag} ${choice}`));
  }
  for (const command of entriesUnder('Commands')) {
    const [word] = command.split(/\s/);
    if (word !== 'help') lines.push(...(await commandLineSurface(box, [...words, word])));
  }
  return lines;
}

/**
 * The lines of a command-line surface that the program does not take as they are written.
 * It names the first option that it does not know, after it has checked the values and before it does anything.
 * So when it names one that was put last, it has taken all before that.
 */
export async function refusedAmong(box, lines) {
  const LAST = '--no-such-option';
  const takes = async (command, words) =>
    (await box.cli(...command.split(' ').slice(1), ...words, LAST)).stderr.includes(`unknown option '${LAST}'`);
  const uses = lines.map((line) => {
    const [, command, flag, value] = /^(.*?)(?: (--\S+)(?: (.+))?)?$/.exec(line);
    const choice = lines
      .find((other) => other !== line && other.startsWith(`${command} ${flag} `))
      ?.split(' ')
      .at(-1);
    // Only an option that takes a value accepts one after an equals sign.
    const word = value === undefined ? flag : `${flag}=${value === 'VALUE' ? (choice ?? 1) : value}`;
    return { line, command, word, hasValue: value !== undefined };
  });
  // A command is never hidden from the help.
  const refused = uses.filter(({ word }) => word === undefined);
  for (const command of new Set(uses.map((use) => use.command))) {
    const own = uses.filter((use) => use.command === command && use.word !== undefined);
    const valued = own.filter(({ hasValue }) => hasValue).map(({ word }) => word);
    const areValuesTaken = await takes(command, valued);
    // A switch goes alone, since one that has come to take a value would swallow the next word.
    for (const use of own.filter(({ hasValue }) => !hasValue || !areValuesTaken))
      if (!(await takes(command, [use.word]))) refused.push(use);
  }
  return refused.map(({ line }) => line);
}

export async function jsonSurface(box) {
  installServers(box).write({
    ...ORIGINAL,
    '../tools.json': { tools: tools(2, 'ledger') },
    '../request.json': { model: 'claude-opus-5-6', system: 'Help.', messages: [{ role: 'user', content: 'Hello.' }] },
  });
  for (const id of ['first', 'second'])
    writeConversation(box, id, [read('a.ts', 9000), read('a.ts', 9000), { delegate: [read('b.ts', 500)] }]);
  const lines = [];
  for (const command of JSON_COMMANDS) {
    const fields = new Set(fieldsOf(await box.cliJson(...command.split(' ')), ''));
    lines.push(...[...fields].map((field) => `${command}: ${field}`));
  }
  return lines;
}

export function manifestSurface({ name, publisher, bin, contributes }) {
  const settings = [contributes.configuration].flat().flatMap(({ properties }) => Object.entries(properties));
  return [
    `extension ${publisher}.${name}`,
    ...Object.keys(bin).map((program) => `program ${program}`),
    ...contributes.commands.map(({ command }) => `command ${command}`),
    ...settings.flatMap(([id, setting]) => [
      ...[setting.type].flat().map((type) => `setting ${id}: ${type}`),
      ...(setting.enum ?? []).map((value) => `setting ${id} = ${JSON.stringify(value)}`),
    ]),
  ];
}

/** Each field's path and type. Null says nothing of a type. */
function fieldsOf(value, at) {
  if (Array.isArray(value)) return [`${at}[]`, ...value.flatMap((item) => fieldsOf(item, `${at}[]`))];
  if (value === null) return [at];
  if (typeof value !== 'object') return [at, `${at} (${typeof value})`];
  return Object.entries(value).flatMap(([key, child]) => fieldsOf(child, `${at}.${key}`));
}
