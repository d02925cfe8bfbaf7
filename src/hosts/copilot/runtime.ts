import { t } from '@vscode/l10n';
import { readSubagents, subagentPiece } from '../common/agent-files';
import { MANUAL_KEY } from '../common/frontmatter-switch';
import { overhead } from '../common/pieces';
import type { Reader } from '../common/reader';
import type { Piece, Server, Setup } from '../setup';
import { instructionPieces } from './instructions';
import type { Locations, Settings } from './locations';
import { skillPieces } from './skill-listing';
import { readSkills } from './skills';
import { defersTools, toolPieces } from './tools';

const AGENTS_HEADING_TOKENS = 8;

/** The runtime that Copilot CLI and VS Code's agent share, given where each of them looks. */
export function runtimeSetup(reader: Reader, { settings, locations, servers }: { settings: Settings; locations: Locations; servers: Server[] }): Setup {
  const skills = readSkills(reader, locations, settings);
  const fixedPieces = [...instructionPieces(reader, locations), ...subagentPieces(reader, locations)];
  return {
    servers,
    skills,
    model: settings.model,
    render(request) {
      const { model } = request;
      const canDefer = request.toolSearch ?? (settings.toolSearch && model.toolSearch);
      const defers = canDefer && defersTools(request.servers, model, settings.deferAbove);
      return {
        baseline: model.baseline?.eager ?? null,
        defersTools: defers,
        pieces: [...fixedPieces, ...toolPieces(request.servers, model, { canDefer, defers }), ...skillPieces(skills, settings.skillCharacters)],
      };
    },
  };
}

function subagentPieces(reader: Reader, locations: Locations): Piece[] {
  const pieces = readSubagents(reader, locations.agents, { namesByFile: true, repairsYaml: false })
    .filter(({ fields }) => fields[MANUAL_KEY] !== true && fields.infer !== false)
    // The list is inside the JSON of the `task` tool, which also names each agent in an enum.
    .map((agent) => subagentPiece(agent, [JSON.stringify(`- **${agent.name}**: ${agent.description}\n\n`).slice(1, -1), `${agent.name}","`]));
  return pieces.length > 0 ? [...pieces, overhead(t`Subagents heading`, AGENTS_HEADING_TOKENS, t`Added once when there is any custom agent.`)] : [];
}
