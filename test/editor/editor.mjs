import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { launchChromium } from '../support/chromium.mjs';
import { projectRoot, Sandbox } from '../support/sandbox.mjs';
import { codeServer, usualPrefix } from './install.mjs';

const QUIET = {
  'workbench.startupEditor': 'none',
  'telemetry.telemetryLevel': 'off',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'editor.quickSuggestions': { other: 'off', strings: 'off' },
  'git.openRepositoryInParentFolders': 'never',
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
};

const TAB_OF_VIEW = {
  Largest: 'Budget',
  Treemap: 'Budget',
  Folders: 'Budget',
  Package: 'Budget',
  Changes: 'Fixes',
  Use: 'Conversation',
};

/** The example workspace. `npx` finds its servers among the project's own packages, so nothing is downloaded. */
export function exampleSandbox() {
  const box = new Sandbox();
  fs.cpSync(path.join(projectRoot, 'examples/web-shop'), box.root, { recursive: true });
  box.env.npm_config_offline = 'true';
  return box.link('../node_modules', path.join(projectRoot, 'node_modules'));
}

/** A real VS Code with the VSIX installed, in a real browser, used only through its UI. */
export class Editor {
  static async open(
    box,
    {
      prefix = usualPrefix,
      trusted = true,
      settings = {},
      workspace,
      appName,
      language,
      viewport = { width: 1360, height: 860 },
    } = {},
  ) {
    const editor = Object.assign(new Editor(), { box });
    box.write({ '../editor/User/settings.json': { ...QUIET, ...settings } });
    const [command, args, options] = codeServer(
      prefix,
      box,
      '--auth',
      'none',
      '--bind-addr',
      '127.0.0.1:0',
      '--disable-telemetry',
      '--disable-update-check',
      ...(trusted ? ['--disable-workspace-trust'] : []),
    );
    editor.server = spawn(command, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
    const port = await new Promise((resolve, reject) => {
      editor.server.on('exit', () => reject(new Error('code-server ended')));
      editor.server.stdout.on('data', (chunk) => {
        const listening = /listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(chunk);
        if (listening) resolve(listening[1]);
      });
    });
    editor.browser = await launchChromium(box);
    editor.page = await editor.browser.newPage({ viewport });
    editor.page.setDefaultTimeout(30_000);
    // This is how a language pack tells the workbench its language. The packs themselves need the Marketplace.
    if (language)
      await editor.page.addInitScript(
        (id) => Object.defineProperty(globalThis, '_VSCODE_NLS_LANGUAGE', { get: () => id, set() {} }),
        language,
      );
    // A fork differs in its product's name, which the workbench takes from this element of its page.
    if (appName)
      await editor.page.addInitScript((nameLong) => {
        const { document, MutationObserver } = globalThis;
        new MutationObserver((_, observer) => {
          const element = document.getElementById('vscode-workbench-web-configuration');
          if (!element) return;
          const settings = JSON.parse(element.dataset.settings);
          settings.productConfiguration.nameLong = nameLong;
          element.dataset.settings = JSON.stringify(settings);
          observer.disconnect();
        }).observe(document, { childList: true, subtree: true });
      }, appName);
    await editor.page.goto(
      `http://localhost:${port}/?${workspace ? `workspace=${box.path(workspace)}` : `folder=${box.root}`}`,
      { timeout: 120_000 },
    );
    await editor.gauge.waitFor({ timeout: 120_000 });
    return editor;
  }

  async close() {
    await this.browser?.close();
    process.kill(-this.server.pid, 'SIGKILL');
    this.box.remove();
  }

  /** The editor saves its state first, which a reload of the page would not wait for. */
  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.gauge.waitFor({ timeout: 120_000 });
  }

  get gauge() {
    return this.page.locator('.statusbar-item[id$="contextBudget.gauge"]');
  }

  get panel() {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  bucket(name) {
    return this.panel.getByRole('region', { name, exact: true });
  }

  async lenses() {
    return (await this.page.locator('.codelens-decoration').allInnerTexts()).join('\n').replaceAll('\u00a0', ' ');
  }

  /** Enter is lost if it comes before the list, so the row is waited for and clicked. */
  async quickPick(typed, row) {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(typed);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: row }).first().click();
  }

  command(title) {
    return this.quickPick(`>${title}`, title);
  }

  /** One of the fixes that the palette lists under Choose a Fix. */
  async fix(label) {
    await this.command('Context Budget: Choose a Fix');
    await this.page.locator('.quick-input-title', { hasText: 'Choose a fix' }).waitFor();
    await this.page.locator('.quick-input-box input').fill(label);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click();
  }

  /** A tab of the panel, or a view inside one. */
  async tab(name) {
    for (const each of [TAB_OF_VIEW[name] ?? [], name].flat())
      await this.panel.getByRole('tab', { name: each }).click();
  }

  async openFile(file, line = 1, column = 1) {
    await this.quickPick(`${this.box.path(file)}:${line}:${column}`, path.basename(file));
    await this.page.locator('.editor-group-container.active .tab.active', { hasText: path.basename(file) }).waitFor();
    await this.page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
  }

  /** Opens the quick-fix menu and returns its rows. */
  async quickFixes() {
    const rows = this.page.locator('.action-widget .monaco-list-row.action');
    // The editor drops the request if diagnostics or the cursor change while it is under way,
    // as they do just after a file opens.
    for (let tries = 1; ; tries++) {
      await this.page.keyboard.press('Control+.');
      try {
        await rows.first().waitFor({ timeout: 4000 });
        return rows;
      } catch (error) {
        if (tries === 5) throw error;
      }
    }
  }

  async quickFix(title) {
    const row = (await this.quickFixes()).filter({ hasText: title }).first();
    // The menu ignores the mouse until it has moved.
    await row.hover({ force: true });
    await this.page.mouse.move(
      ...Object.values(await row.boundingBox())
        .slice(0, 2)
        .map((at) => at + 12),
    );
    await row.click();
  }

  press(name) {
    return this.panel.getByRole('button', { name }).first().click();
  }

  /** The lines in view in the Output panel. */
  async output() {
    return (await this.page.locator('.part.panel .view-lines').innerText()).replaceAll('\u00a0', ' ');
  }

  notification(text) {
    return this.page.locator('.notification-list-item', { hasText: text });
  }
}
