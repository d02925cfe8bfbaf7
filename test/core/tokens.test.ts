import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { getEncoding } from 'js-tiktoken';
import { describe, expect, test } from 'vitest';
import { counterFor } from '../../src/tokens/counter';
import { corpus, hasCorpus } from '../support/shared.mjs';

const fragment = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 12 }),
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.string({ unit: 'grapheme-ascii', maxLength: 20 }),
  fc.lorem({ maxCount: 5 }),
  fc.constantFrom("'s", "'LL", ' ', '\r\n', '\n\n', '\t', '1234567', '<|endoftext|>', '上下文预算', 'ภาษาไทย', '\ud83d', '\uFEFF', '{"a":[1]}', 'camelCaseWord'),
  fc.tuple(fc.constantFrom('a', 'A', ' ', '─', '=', 'ab', '\n'), fc.nat(80)).map(([text, times]) => text.repeat(times)),
);

describe.each(['o200k_base', 'cl100k_base'])('%s', (tokenizer) => {
  const reference = getEncoding(tokenizer);
  const count = counterFor(tokenizer);

  test('equals js-tiktoken on generated text', () => {
    const text = fc.array(fragment, { maxLength: 10 }).map((parts) => parts.join(''));
    fc.assert(fc.property(text, (sample) => void expect(count(sample)).toBe(reference.encode(sample, [], []).length)), { seed: 20261225, numRuns: 600 });
  });

  test('equals js-tiktoken on a piece longer than the shared buffers', () => {
    const text = 'abcab'.repeat(220);
    expect(count(text)).toBe(reference.encode(text).length);
  });

  test.skipIf(!hasCorpus)('equals the reference counts of the corpus skills', () => {
    const [header, ...rows] = fs.readFileSync(path.join(corpus, 'token-counts.tsv'), 'utf8').trim().split('\n').map((line) => line.split('\t'));
    const skills = rows.filter(([kind]) => kind === 'skill');
    expect(skills.map(([, id]) => count(fs.readFileSync(path.join(corpus, 'skills', id, 'SKILL.md'), 'utf8')))).toEqual(skills.map((row) => Number(row[header.indexOf(tokenizer)])));
  });
});
