import { expect, test } from 'vitest';
import { engineFor, sandbox } from '../../support/engine';
import { words } from '../../support/transcripts.mjs';

test('a repeat that has to stay is given its reason', () => {
  const rules = `## Code\n\n${words(200)}\n`;
  const box = sandbox({ '.claude/rules/api.md': `# API\n\n${rules}`, '.claude/rules/web.md': `# Web\n\n${rules}` });
  const { files, notes } = engineFor(box, { host: 'claude-code' }).preview({ id: 'dedupe-instructions' });
  expect(files).toEqual([]);
  expect(notes).toMatchObject([{ text: expect.stringContaining('of .claude/rules/api.md under other headings') }]);
});
