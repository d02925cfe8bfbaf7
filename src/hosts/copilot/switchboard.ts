import path from 'node:path';
import { t } from '@vscode/l10n';
import { type Files, Refusal } from '../../files/files';
import { withRemedy } from '../../files/surface';
import { MANUAL_KEY } from '../common/frontmatter-switch';
import { usualLosses } from '../common/losses';
import { Reader } from '../common/reader';
import type { Scope } from '../kinds/entry';
import type { InstalledPlugin } from '../kinds/plugin';
import type { Place } from '../place';
import type { BuiltInSwitch, Setting, Switchboard } from '../switchboard';
import { copilotHome, projectRootOf } from './locations';
import { readPlugins } from './plugins';
import { localSettingsFile, readSettings } from './settings';

const DISABLED_SUBAGENTS = ['subagents', 'disabledSubagents'];

export const switchboard = {
  plugin: pluginSettings,
  subagent(_files, place, { name, plugin, scope, source }, reach) {
    if (reach === 'user') return [{ file: userFile(place), at: DISABLED_SUBAGENTS, item: name }];
    if (scope === 'project' && plugin === undefined) return [{ file: source.file, field: MANUAL_KEY }];
    throw new Refusal(
      withRemedy(t`“${name}” can be switched off only for all your projects.`, { terminal: 'Add --scope user.' }),
    );
  },
  builtIns: { file: (_files, place) => ({ file: userFile(place) }), switches },
} satisfies Switchboard;

function userFile(place: Place): string {
  return path.join(copilotHome(place), 'settings.json');
}

function pluginSettings(files: Files, place: Place, { id, name }: InstalledPlugin, reach: Scope): Setting[] {
  const settingOf = (file: string, pluginId: string, value: boolean): Setting => ({
    file,
    at: ['enabledPlugins', pluginId],
    value,
  });
  if (reach === 'project')
    return [settingOf(localSettingsFile(projectRootOf(files, place.roots[0])), id ?? name, false)];
  const reader = new Reader(files, place, 'Copilot CLI');
  const settings = readSettings(reader);
  // Once the user's settings have a list, a plugin that it does not name is off.
  const unnamed =
    settings.user.enabledPlugins === undefined
      ? readPlugins(reader, settings).filter((plugin) => plugin.scope === 'user')
      : [];
  return [
    ...unnamed.flatMap((plugin) =>
      plugin.state === 'installed' ? { ...settingOf(userFile(place), plugin.id!, true), isLasting: true } : [],
    ),
    settingOf(userFile(place), id ?? name, false),
  ];
}

function switches(): BuiltInSwitch[] {
  const usual = usualLosses();
  const subagents = {
    explore: usual.explorer,
    task: t`Builds and tests run in the main conversation, with all their output.`,
    'general-purpose': usual.generalist,
    'code-review': t`The agent has no helper for reviewing code.`,
    research: t`The agent has no helper for research on GitHub and the web.`,
    'security-review': t`The agent has no helper for security reviews.`,
  };
  const skills = {
    'customize-cloud-agent': t`The agent knows less about setting up GitHub’s cloud agent.`,
    'github-pr-media': t`The agent no longer knows how to attach pictures and videos to a pull request.`,
  };
  return [
    {
      kind: 'tool',
      name: 'ask_user',
      parts: ['ask_user', 'ask_user guidance'],
      loses: usual.questions,
      assignment: { at: ['askUser'], value: false },
    },
    ...Object.entries(skills).map(([name, loses]): BuiltInSwitch => ({
      kind: 'skill',
      name,
      loses,
      assignment: { at: ['disabledSkills'], item: name },
    })),
    ...Object.entries(subagents).map(([name, loses]): BuiltInSwitch => ({
      kind: 'subagent',
      name,
      // The section called `task guidance` belongs to the tool of that name.
      parts: name === 'task' ? undefined : [name, `${name} guidance`],
      loses,
      assignment: { at: DISABLED_SUBAGENTS, item: name },
    })),
    {
      kind: 'prompt',
      name: 'Commit trailer',
      loses: usual.attribution,
      assignment: { at: ['includeCoAuthoredBy'], value: false },
    },
  ];
}
