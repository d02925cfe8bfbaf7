import { uniqueBy } from '../formats/values';
import type { Rule } from './rule';

/** `invalid-config` and `invalid-skill`: what the host could not read, or reads differently from how it was meant. */
export const invalidFiles: Rule = ({ problems }) =>
  uniqueBy(problems, ({ source, message }) => `${source.file}:${source.span.line}:${message}`).map(({ subject, ...problem }) => ({ ...problem, subjects: subject === undefined ? [] : [subject], fixes: [] }));
