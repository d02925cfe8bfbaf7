import { expect, test } from 'vitest';
import { similarSkills } from '../../../src/rules/similar-skills';
import { sandbox, scanOf } from '../../support/engine';
import { skill } from '../../support/sandbox.mjs';

// Comparing thousands of descriptions reads no file, so nothing else would let a keystroke through.
test('the search for similar skills can be given up at each skill', () => {
  const names = ['bake', 'brew', 'carve'];
  const box = sandbox(
    Object.fromEntries(names.map((name) => [`.claude/skills/${name}/SKILL.md`, skill(name, `Knows how to ${name}.`)])),
  );
  let checkpoints = 0;
  const scan = { skills: scanOf(box, 'claude-code').skills, checkpoint: () => checkpoints++ };
  similarSkills.find(scan, { threshold: 50, ignores: () => false });
  expect(checkpoints).toBe(2 * names.length);
});
