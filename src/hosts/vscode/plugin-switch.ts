import { t } from '@vscode/l10n';
import { type Files, Refusal } from '../../files/files';
import { withRemedy } from '../../files/surface';
import { parseJsonc } from '../../formats/jsonc';
import { asFields } from '../../formats/values';
import type { Scope } from '../kinds/entry';
import type { InstalledPlugin } from '../kinds/plugin';
import type { Setting } from '../switchboard';

const LISTS = ['chat.pluginLocations', 'chat.plugins.enabledPlugins'];

/** Only a plugin that a setting names has a switch in a file. The editor keeps the others' in its own database. */
export function editorPluginSettings(files: Files, { name, source }: InstalledPlugin, reach: Scope): Setting[] {
  const json = parseJsonc(source.file.endsWith('settings.json') ? (files.read(source.file) ?? '') : '');
  const keys = LISTS.flatMap((list) => Object.keys(asFields(json.value[list])).map((key) => [list, key]));
  const at = keys.find((path) => String(Object.values(json.spanOf(path))) === String(Object.values(source.span)));
  if (!at)
    throw new Refusal(
      t`VS Code keeps the switch of “${name}” in its own interface. Disable it in the Extensions view.`,
    );
  if (reach === 'project')
    throw new Refusal(
      withRemedy(t`“${name}” can be switched off only for all your projects.`, { terminal: 'Add --scope user.' }),
    );
  return [{ file: source.file, at, value: false }];
}
