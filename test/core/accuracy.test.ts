import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { added, measured, sandbox, scan } from '../support/engine';
import { presetNames, writePreset } from '../support/presets.mjs';
import { hasCorpus, shared } from '../support/shared.mjs';

const SETUPS = {
  claude: ['claude-code', { model: 'claude-opus-5-6' }],
  'claude-eager': ['claude-code', { model: 'claude-opus-5-6', toolSearch: false }],
  copilot: ['copilot', { model: 'claude-sonnet-4.6' }],
  'copilot-eager': ['copilot', { model: 'gpt-5.4', toolSearch: false }],
};

describe.skipIf(!hasCorpus)('against recorded real requests', () => {
  test.each(presetNames())('%s is within 2% or 100 tokens', async (preset) => {
    const sent = JSON.parse(fs.readFileSync(path.join(shared, 'wire/truth.json'), 'utf8'));
    const box = writePreset(sandbox(), preset);
    await measured(box, 'claude-code');
    for (const [setup, [host, settings]] of Object.entries(SETUPS)) {
      const real = sent[preset][setup] - sent.empty[setup];
      expect(Math.abs(added(await scan(box, host, settings)) - real), setup).toBeLessThanOrEqual(Math.max(100, real * 0.02));
    }
  });
});
