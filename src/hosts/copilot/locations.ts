import path from 'node:path';
import { t } from '@vscode/l10n';
import { asString, asStrings } from '../../formats/values';
import type { Reader } from '../common/reader';
import type { Place, SkillRoot } from '../host';

/** Where the runtime looks, each list in order of precedence. */
export interface Locations {
  skills: SkillRoot[];
  commands: SkillRoot[];
  instructionFiles: string[];
  /** Files of these names are also loaded from subfolders, when the agent gets there. */
  nestedNames: string[];
  ruleFolders: string[];
  agents: string[];
}

export interface Settings {
  model?: string;
  toolSearch: boolean;
  /** Tools are deferred when there are more than this many, built-in ones included. */
  deferAbove: number;
  skillCharacters: number;
  disabledServers: string[];
  disabledSkills: string[];
}

export function copilotHome({ env, home }: Place): string {
  return env.COPILOT_HOME ?? path.join(home, '.copilot');
}

export function localSettingsFile(root: string): string {
  return path.join(root, '.github/copilot/settings.local.json');
}

export function locationsOf(place: Place): Locations {
  const own = copilotHome(place);
  const inRoots = (...names: string[]): string[] => place.roots.flatMap((root) => names.map((name) => path.join(root, name)));
  const nestedNames = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
  return {
    skills: [
      ...inRoots('.github/skills', '.agents/skills', '.claude/skills').map((folder): SkillRoot => ({ folder, scope: 'project' })),
      ...[path.join(own, 'skills'), path.join(place.home, '.agents/skills')].map((folder): SkillRoot => ({ folder, scope: 'user' })),
    ],
    commands: inRoots('.claude/commands').map((folder) => ({ folder, scope: 'project' })),
    instructionFiles: [path.join(own, 'copilot-instructions.md'), ...inRoots('.github/copilot-instructions.md', ...nestedNames)],
    nestedNames,
    ruleFolders: [path.join(own, 'instructions'), ...inRoots('.github/instructions', '.claude/rules')],
    agents: [path.join(own, 'agents'), ...inRoots('.github/agents', '.claude/agents')],
  };
}

export function readSettings(reader: Reader): Settings {
  const { place } = reader;
  const user = reader.json(path.join(copilotHome(place), 'settings.json'))?.value ?? {};
  const repository = reader.settings(place.roots.flatMap((root) => [path.join(root, '.github/copilot/settings.json'), localSettingsFile(root)]));
  for (const json of repository.filter(({ value }) => 'disabledSkills' in value)) {
    reader.invalid(json.sourceOf(['disabledSkills']), t`${reader.hostLabel} reads \`disabledSkills\` only in your user settings, so these skills are still listed.`, { severity: 'warning' });
  }
  return {
    model: place.env.COPILOT_MODEL ?? asString(user.model),
    toolSearch: user.toolSearch !== false,
    deferAbove: 30,
    skillCharacters: 15_000,
    disabledServers: [user, ...repository.map(({ value }) => value)].flatMap(({ disabledMcpServers }) => asStrings(disabledMcpServers)),
    disabledSkills: asStrings(user.disabledSkills),
  };
}
