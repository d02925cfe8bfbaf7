import { describe, expect, test } from 'vitest';
import { engineFor, sandbox } from '../../support/engine';
import { writeRecordedConversation } from '../../support/recorded-transcript.mjs';
import { claudeFile, lines, read, words, writeConversation } from '../../support/transcripts.mjs';

const SECRET = `ghp_${'a1B2c3'.repeat(6)}`;
const delegation = (description) => ({ delegate: [read('a.ts', 900)], input: { description, prompt: 'Look.' } });

test('a real log with a subagent and a compaction gives the usage that the model reported', async () => {
  const box = sandbox();
  const { id, main, subagent } = writeRecordedConversation(box);
  const { title, timeline, ledger } = await engineFor(box).conversation(id);
  expect(title).toBe('Count the stock');
  expect(timeline).toMatchObject(main);
  expect(timeline.map(({ followsCompaction }) => followsCompaction)).toEqual(
    main.map((_, at) => at === main.length - 1),
  );
  expect(timeline.at(-2).results).toBeGreaterThan(2000);
  expect(timeline.at(-1).results).toBe(0);
  expect(ledger).toMatchObject([
    { name: 'scout', description: 'Read notes', requests: 2, inputTokens: subagent[0].input + subagent[1].input },
  ]);
});

describe('captions', () => {
  test('a title and a description are one short line, and hold no part of a secret', async () => {
    const text = `Check\nthe key${words(12)} ${SECRET}${words(30)}`;
    const box = writeConversation(sandbox(), 'one', [delegation(text)], { prompt: text });
    const { title, ledger } = await engineFor(box).conversation('one');
    for (const caption of [title, ledger[0].description]) {
      expect(caption).toMatch(/^Check the key .{60,65}…$/);
      expect(caption).not.toContain('a1B2');
    }
  });

  test('a typed password is hidden, and everyday words are not', async () => {
    const prompt = 'Add basic tests, 密码：Hunter2x，password Hunter3x for the password form';
    const box = writeConversation(sandbox(), 'one', [delegation('Look')], { prompt });
    const { title } = await engineFor(box).conversation('one');
    expect(title).toBe('Add basic tests, 密码：•••，password ••• for the password form');
  });

  test('the terminal shows when it began and what each subagent was for, and no export has a description', async () => {
    const box = writeConversation(sandbox(), 'one', [delegation('Find the leak')]);
    expect((await box.cli('conversations')).stdout).toMatch(/Started[^]*one +Claude Code +\d{4}-\d\d-\d\d \d\d:\d\d/);
    const { stdout } = await box.cli('conversations', '--show', 'one');
    expect(stdout).toMatch(/^Claude Code · .* · \d{4}-\d\d-\d\d \d\d:\d\d · 1 subagent\n/);
    expect(stdout).toMatch(/starts explorer \(Find the leak\)[^]*Subagents[^]*explorer \(Find the leak\)/);
    await box.cli('scan', '--html', 'page.html');
    const exported = JSON.stringify(await box.cliJson('conversations', '--show', 'one')) + box.read('page.html');
    expect(exported).toContain('explorer');
    expect(exported).not.toContain('Find the leak');
  });
});

test('a system prompt and tools that the host did not log are not shown as zero', async () => {
  const box = sandbox();
  const reply = { id: 'reply', model: 'claude-opus-5-6', content: [], usage: { input_tokens: 9000, output_tokens: 1 } };
  box.write({
    [claudeFile(box, 'one')]: lines(
      { type: 'user', message: { content: words(100) } },
      { type: 'assistant', message: reply },
    ),
  });
  const { stdout } = await box.cli('conversations', '--show', 'one', '--tokenizer', 'o200k_base');
  expect(stdout).toMatch(/ 1 +9,000 +– +– +100 +0 +8,900/);
  expect(stdout).toContain('What it leaves out is shown as unattributed.');
});

describe('pairs', () => {
  function withRuns() {
    const box = sandbox();
    for (const [id, tokens] of Object.entries({ long: 900, short: 300, shorter: 100, empty: 0 }))
      box.write({ [claudeFile(box, id)]: lines({ type: 'user', message: { content: words(tokens) } }) });
    return box;
  }

  test('a conversation that is in several gets a warning', async () => {
    const box = withRuns();
    expect((await box.cli('compare', '--pair', 'long,short')).stdout).not.toContain('several pairs');
    const { stdout } = await box.cli('compare', '--pair', 'long,short', '--pair', 'lon,shorter');
    expect(stdout).toMatch(/is in several pairs.*Used again: long\./);
  });

  test('one with an empty or a deleted conversation is left out, and the others are still compared', async () => {
    const pairs = ['empty', 'short', 'gone'].map((after) => ({ before: 'long', after }));
    const answers = await engineFor(withRuns()).answer({ tab: 'conversation', conversation: 'newest', pairs });
    expect(answers.pairs).toMatchObject({ all: { runs: 1, before: 900, after: 300 }, reused: [] });
    expect(answers.unusablePairs).toMatchObject([
      { after: 'empty', reason: 'One of the two conversations is empty.' },
      { after: 'gone', reason: expect.stringContaining('has no conversation') },
    ]);
  });
});
