import path from 'node:path';
import { isInside } from '../../files/files';
import { fullPath } from '../common/reader';
import { type Locations, locationsOf as runtimeLocations } from '../copilot/locations';
import type { Place } from '../host';
import { type EditorSettings, userFolder } from './settings';

const FILE_SWITCHES: Record<string, string> = {
  'AGENTS.md': 'chat.useAgentsMdFile',
  'CLAUDE.md': 'chat.useClaudeMdFile',
  'copilot-instructions.md': 'github.copilot.chat.codeGeneration.useInstructionFiles',
};

/** The runtime's locations, with those that the editor adds and without those that its settings switch off. */
export function locationsOf(place: Place, settings: EditorSettings): Locations {
  const runtime = runtimeLocations(place);
  const adjusted = (setting: string, folders: string[]): string[] => {
    const written = Object.entries(settings.merged(setting)).flatMap(([folder, isOn]) => place.roots.map((root) => ({ folder: fullPath(place.home, root, folder), isOn })));
    return [...new Set([...folders, ...written.map(({ folder }) => folder)])].filter((folder) => written.findLast((entry) => entry.folder === folder)?.isOn !== false);
  };
  const isOn = (file: string): boolean => settings.get(FILE_SWITCHES[path.basename(file)] ?? '') !== false;
  const claude = (name: string): string => path.join(place.home, '.claude', name);
  const profile = path.join(userFolder(place), 'prompts');
  const skillFolders = settings.get('chat.useAgentSkills') === false ? [] : adjusted('chat.agentSkillsLocations', [...runtime.skills.map(({ folder }) => folder), claude('skills')]);
  return {
    skills: skillFolders.map((folder) => ({ folder, scope: place.roots.some((root) => isInside(root, folder)) ? 'project' : 'user' })),
    commands: runtime.commands,
    instructionFiles: runtime.instructionFiles.filter(isOn),
    nestedNames: runtime.nestedNames.filter(isOn),
    ruleFolders: adjusted('chat.instructionsFilesLocations', [...runtime.ruleFolders, claude('rules'), profile]),
    agents: adjusted('chat.agentFilesLocations', [...runtime.agents, claude('agents')]),
  };
}
