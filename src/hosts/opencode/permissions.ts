import { rememberByObject } from '../../formats/remember';
import { asFields, type Fields, groupBy } from '../../formats/values';
import type { Server } from '../setup';

/** Of the rules that match, the last decides. */
export interface Rule {
  /** A pattern of tool names. */
  tool: string;
  /** A pattern of what the tool is used on, such as a skill's name. */
  subject: string;
  denies: boolean;
  asks: boolean;
}

/** The rules of a config or of an agent. `tools` is an older spelling, which `permission` overrides. */
export function rulesOf({ tools, permission }: Fields): Rule[] {
  const older = Object.entries(asFields(tools)).map(([tool, isOn]) => [['write', 'patch'].includes(tool) ? 'edit' : tool, isOn ? 'allow' : 'deny'] as const);
  return Object.entries<unknown>({ ...Object.fromEntries(older), ...asFields(permission) }).flatMap(([tool, value]) =>
    Object.entries(typeof value === 'string' ? { '*': value } : asFields(value)).map(([subject, action]) => ({ tool, subject, denies: action === 'deny', asks: action === 'ask' })),
  );
}

export function ruleFor(rules: readonly Rule[], tool: string): Rule | undefined {
  return rules.findLast((candidate) => matches(candidate.tool, tool));
}

/** A tool leaves the request only when it is denied for every subject. */
export function removesTool(rules: readonly Rule[], tool: string): boolean {
  const rule = ruleFor(rules, tool);
  return rule !== undefined && removes(rule);
}

export function denial(rules: readonly Rule[], tool: 'skill' | 'task' | 'bash', subject: string): Rule | undefined {
  const positions = positionsBySubject(rules);
  const matching = [...(positions.get(subject) ?? []), ...(positions.get('*') ?? [])].filter((at) => matches(rules[at]!.tool, tool) && matches(rules[at]!.subject, subject));
  const rule = rules[matching.reduce((last, at) => Math.max(last, at), -1)];
  return rule?.denies ? rule : undefined;
}

/** A pointer writes a rule for every skill, so a skill must not be tried against them all. Every pattern is filed under `*`. */
const positionsBySubject = rememberByObject((rules: readonly Rule[]) => groupBy(rules.keys(), (at) => (/[*?]/.test(rules[at]!.subject) ? '*' : rules[at]!.subject)));

/** As much of the rules as two lists can say without their order. Rendering applies the rest. */
export function toolFilterOf(rules: readonly Rule[], prefix: string): Server['toolFilter'] {
  const reaching = rules.filter(({ tool }) => tool.startsWith(prefix) || (/[*?]/.test(tool) && prefix.startsWith(tool.replace(/[*?].*/s, ''))));
  const covering = reaching.findLastIndex(({ tool }) => tool.endsWith('*') && matches(tool, prefix));
  const later = reaching.slice(covering + 1);
  const namesOf = (some: readonly Rule[]): string[] => some.filter(({ tool }) => tool.startsWith(prefix) && !tool.includes('?')).map(({ tool }) => tool.slice(prefix.length));
  const allowing = later.filter((rule) => !removes(rule));
  const except = namesOf(later.slice(later.findLastIndex((rule) => !removes(rule)) + 1));
  const isAllowList = covering >= 0 && removes(reaching[covering]!) && namesOf(allowing).length === allowing.length;
  if (isAllowList) return { only: namesOf(allowing), except };
  return except.length > 0 ? { except } : undefined;
}

function removes({ denies, subject }: Rule): boolean {
  return denies && subject === '*';
}

/** `*` and `?` are the only wildcards, and both match a slash, so this is not a glob. */
function matches(pattern: string, name: string): boolean {
  if (!/[*?]/.test(pattern)) return pattern === name;
  return new RegExp(`^${pattern.replace(/[.+^${}()|[\]\\]/g, '\\$&').replaceAll('?', '.').replace(/\*+/g, '.*')}$`, 's').test(name);
}
