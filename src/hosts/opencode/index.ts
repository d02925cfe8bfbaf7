import { asString } from '../../formats/values';
import type { Host } from '../host';
import { mainAgent, mainPromptPieces, mainRules, readAgents, subagentPieces } from './agents';
import { readConfig } from './config';
import { guardsOf } from './guards';
import { instructionPieces } from './instructions';
import { CONFIG_NAMES, LABEL, userFolder } from './locations';
import { models } from './models';
import { denial, rulesOf } from './permissions';
import { readServers } from './servers';
import { readSkills, skillPieces, skillRoots } from './skills';
import { subagentOwner } from './subagent-owner';
import { skillSwitch, switchServerOff, switchToolsOff } from './switches';
import { deniedBuiltInPieces, toolPieces, toolPrefix } from './tools';
import { transcripts } from './transcripts';

export const opencode: Host = {
  id: 'opencode',
  label: LABEL,
  checkedAgainst: '1.19.5',
  spansRoots: false,
  models,
  capabilities: { roots: {} },
  markers: { own: [...CONFIG_NAMES, '.opencode'], shared: ['AGENTS.md', '.agents/skills'] },
  userMarker: userFolder,
  discover(reader) {
    const config = readConfig(reader);
    const agents = readAgents(reader, config);
    const main = mainAgent(agents, config);
    const rules = [config.merged, main?.fields ?? {}].flatMap(rulesOf);
    const skills = readSkills(reader, config, rules);
    const fixedPieces = [...instructionPieces(reader, config), ...subagentPieces(agents, rules)];
    return {
      servers: readServers(reader, config, rules),
      skills,
      model: asString(main?.fields.model) || asString(config.merged.model) || undefined,
      render: ({ servers, model }) => ({
        baseline: model.baseline?.eager ?? null,
        defersTools: false,
        pieces: [...fixedPieces, ...skillPieces(skills), ...mainPromptPieces(main, model.id), ...deniedBuiltInPieces(model.id, rules), ...toolPieces(servers, model.id, rules)],
      }),
    };
  },
  toolPrefix,
  switchServerOff,
  switchToolsOff,
  guardsOf,
  shell: { denies: (reader, command) => denial(mainRules(reader), 'bash', command) !== undefined },
  subagentOwner,
  skillRoots,
  skillSwitch,
  transcripts,
};
