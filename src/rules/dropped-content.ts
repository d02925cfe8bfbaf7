import { listOf } from '../formats/text';
import { groupBy } from '../formats/values';
import type { Rule } from './rule';

/** What the host cuts or leaves out without a word, reported where it is written. A server's tools share one finding. */
export const droppedContent: Rule = ({ items }) =>
  [...groupBy(items.filter(({ dropped, source }) => dropped && source), ({ source }) => `${source?.file}:${source?.span.line}`).values()].map(([first, ...others]) => ({
    rule: 'dropped-content',
    severity: 'warning',
    message: `${first.dropped}${others.length > 0 ? ` Text is also dropped from ${listOf(others.map(({ name }) => name), 4)}.` : ''}`,
    source: first.source!,
    subjects: [first, ...others].map(({ name }) => name),
    fixes: [],
  }));
