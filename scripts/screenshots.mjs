// npm run screenshots: takes the README's pictures in a real VS Code.
import fs from 'node:fs';
import path from 'node:path';
import { Editor, exampleSandbox } from '../test/editor/editor.mjs';
import { setup } from '../test/editor/install.mjs';
import { projectRoot } from '../test/support/sandbox.mjs';
import { read, writeConversation } from '../test/support/transcripts.mjs';

const browse = (tool, result) => ({ tool: `mcp__playwright__browser_${tool}`, result, thinking: 300 });
const search = Array.from({ length: 6 }, (_, index) => read(`src/cart/${index}.ts`, 2100));
const STEPS = [
  ...[
    read('src/checkout.ts', 2400),
    browse('navigate', 5200),
    browse('snapshot', 11_800),
    browse('click', 900),
    browse('snapshot', 9600),
    { delegate: search, report: 450 },
  ],
  ...[
    read('src/discounts.ts', 1700),
    { compact: 1500 },
    { say: 30 },
    read('src/discounts.ts', 1700),
    { tool: 'Edit', result: 60, thinking: 700 },
    { tool: 'Bash', result: 3100 },
  ],
];

const readme = fs.readFileSync(path.join(projectRoot, 'README.md'), 'utf8');

setup();
for (const [shade, theme] of [
  ['dark', 'Default Dark Modern'],
  ['light', 'Default Light Modern'],
]) {
  const box = exampleSandbox();
  writeConversation(box, 'checkout', STEPS, {
    prompt: 'The discount code vanishes at checkout. Find out why.',
    scale: 1.5,
    // With this, its first request is about as large as our figure for the example.
    tools: 8700,
  });
  await box.cli('scan', '--probe');
  const editor = await Editor.open(box, {
    settings: { 'workbench.colorTheme': theme, 'window.commandCenter': false },
    viewport: { width: 1200, height: 800 },
  });
  const shoot = async (name) => {
    const file = `docs/images/${name}-${shade}.png`;
    if (!readme.includes(file)) return;
    await editor.page.waitForTimeout(1500);
    await editor.page.screenshot({ path: path.join(projectRoot, file) });
  };
  try {
    await editor.page.keyboard.press('Control+B');
    await editor.command('Context Budget: Open Panel');
    await editor.bucket('Resident').waitFor();
    await shoot('panel');
    for (const tab of ['Treemap', 'Conversation']) {
      await editor.tab(tab);
      await shoot(tab.toLowerCase());
    }
    await editor.tab('Fixes');
    await editor.press('Fit to budget');
    await editor.panel.getByRole('region', { name: 'Steps' }).waitFor();
    await shoot('fit');
    await editor.gauge.focus();
    await editor.command('View: Close All Editors');
    await editor.openFile('.mcp.json', 15, 8);
    await editor.page.getByText('tokens resident').first().waitFor();
    await editor.quickFixes();
    await shoot('quick-fix');
  } finally {
    await editor.close();
  }
}
