import { pointers } from '../fixes/pointers';
import { FIRST_LINE, plural } from '../formats/text';
import { groupBy, sum } from '../formats/values';
import { type Finding, offer, type Rule } from './rule';

/** A dozen skills are not worth making the agent look for them. */
const SMALLEST_SAVING = 500;

/** Skill descriptions that a pointer would replace at a worthwhile saving. */
export const skillListing: Rule = ({ skills, items }, workspace) =>
  [...groupBy(skills.filter(({ state, isCommand, plugin }) => state === 'listed' && !isCommand && !plugin), ({ scope }) => scope)].flatMap(([scope, listed]): Finding[] => {
    const files = new Set(listed.map(({ source }) => source.file));
    const tokens = sum(items, ({ kind, source, resident }) => (kind === 'skill' && files.has(source?.file ?? '') ? resident : 0));
    const fixes = tokens < SMALLEST_SAVING ? [] : offer(workspace, { id: pointers.id, scope }).filter(({ saves }) => (saves ?? 0) >= SMALLEST_SAVING);
    if (fixes.length === 0) return [];
    const message = `The listing of ${plural(listed.length, `${scope} skill`)} adds ${plural(tokens, 'token')} to every request. One pointer can stand in for it.`;
    return [{ rule: 'skill-listing', severity: 'warning', message, source: { file: listed[0].root, span: FIRST_LINE }, isGeneral: true, subjects: listed.map(({ name }) => name), fixes }];
  });
