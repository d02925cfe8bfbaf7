// npm run screenshots: takes the README's pictures in a real VS Code.
import path from 'node:path';
import { Editor, exampleSandbox } from '../test/editor/editor.mjs';
import { setup } from '../test/editor/install.mjs';
import { projectRoot } from '../test/support/sandbox.mjs';
import { exampleConversation } from '../test/support/transcripts.mjs';

setup();
for (const [shade, theme] of [['dark', 'Default Dark Modern'], ['light', 'Default Light Modern']]) {
  const box = exampleSandbox();
  box.write(exampleConversation(box));
  await box.cli('scan', '--probe');
  const editor = await Editor.open(box, { settings: { 'workbench.colorTheme': theme, 'window.commandCenter': false }, viewport: { width: 1200, height: 800 } });
  const shoot = async (name) => {
    await editor.page.waitForTimeout(1500);
    await editor.page.screenshot({ path: path.join(projectRoot, `docs/images/${name}-${shade}.png`) });
  };
  try {
    await editor.page.keyboard.press('Control+B');
    await editor.command('Context Budget: Open Panel');
    await editor.bucket('Resident').waitFor();
    await shoot('panel');
    await editor.gauge.focus();
    await editor.command('View: Close All Editors');
    await editor.openFile('.mcp.json', 15, 8);
    await editor.page.getByText('tokens resident').first().waitFor();
    await editor.quickFixes();
    await shoot('quick-fix');
    await editor.page.keyboard.press('Escape');
    await editor.openFile('.claude/skills/flaky-tests/SKILL.md', 3, 999);
    await editor.quickFix('skills to pointers');
    await editor.panel.getByRole('button', { name: 'Apply' }).waitFor();
    await shoot('pointers');
  } finally {
    await editor.close();
  }
}
