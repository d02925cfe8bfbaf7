import fc from 'fast-check';
import { getEncoding } from 'js-tiktoken';
import { describe, expect, test } from 'vitest';
import { counterFor } from '../../src/tokens/counter';
import { tokenizerOf } from '../../src/tokens/tokenizers';
import { errorsOf, referenceCounts } from '../support/reference-counts.mjs';
import { hasCorpus } from '../support/shared.mjs';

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

  test.skipIf(!hasCorpus)('equals the reference counts of the corpus', () => {
    const samples = referenceCounts();
    expect(samples.map(({ text }) => count(text))).toEqual(samples.map(({ counts }) => counts[tokenizer]));
  });
});

test.skipIf(!hasCorpus).each([
  ['claude-3', 'tool'],
  ['claude-3', 'skill'],
  ['claude-4.7', 'tool'],
  ['claude-4.7', 'skill'],
])('the %s estimate of a %s left out of the fit is within 3% at the median and 10% at the 95th percentile', (tokenizer, kind) => {
  const heldOut = referenceCounts().filter((sample) => sample.isHeldOut && sample.kind === kind);
  const { median, p95 } = errorsOf(heldOut, tokenizer, ({ text }) => counterFor(tokenizer)(text));
  expect(median).toBeLessThanOrEqual(0.03);
  expect(p95).toBeLessThanOrEqual(0.1);
});

test.each([
  ['claude-opus-5-6', 'claude-4.7'],
  ['claude-opus-4.7', 'claude-4.7'],
  ['opus[1m]', 'claude-4.7'],
  ['anthropic/claude-sonnet-4-5', 'claude-3'],
  ['claude-sonnet-4-20250514', 'claude-3'],
  ['claude-3-7-sonnet', 'claude-3'],
  ['gpt-5.4', 'o200k_base'],
  ['gpt-4-turbo', 'cl100k_base'],
  ['gemini-3-pro-preview', undefined],
])('the tokenizer of %s is %s', (model, tokenizer) => {
  expect(tokenizerOf(model)).toBe(tokenizer);
});
