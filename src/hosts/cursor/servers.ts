import path from 'node:path';
import { t } from '@vscode/l10n';
import { serverInstructionsPiece, toolPiece } from '../common/pieces';
import type { Reader } from '../common/reader';
import { type Dialect, readServerMap, reportMisplacedServers, shadowByName } from '../common/server-entries';
import type { LoadedServer, Piece, Scope, Server } from '../setup';
import { expandVariables, withMarkedOff } from '../vscode/servers';

/** Each folder's `.cursor/mcp.json` beats the user's. */
export function readServers(reader: Reader): Server[] {
  const { place } = reader;
  const read = (base: string, scope: Scope, folder: string): Server[] => {
    const json = reader.json(path.join(base, '.cursor/mcp.json'));
    if (!json) return [];
    reportMisplacedServers(reader, json, 'mcpServers');
    const dialect: Dialect = {
      types: { stdio: 'stdio', http: 'http', 'streamable-http': 'http', sse: 'sse' },
      untypedUrl: 'http',
      reads: { envFile: true },
      workspaceFolder: '${workspaceFolder}',
      offSwitch: t`Its documented switch is in Cursor’s settings. Use that, then mark the server as off in the Context Budget panel.`,
      expand: (text) => expandVariables(text, place, folder),
    };
    return readServerMap(reader, { json, at: ['mcpServers'], scope, folder }, dialect);
  };
  const projects = place.roots.filter((root) => root !== place.home).flatMap((root) => read(root, 'project', root));
  return withMarkedOff(reader, shadowByName(reader, [...projects, ...read(place.home, 'user', place.roots[0])]));
}

export function toolPrefix(server: string): string {
  return `${server}:`;
}

export function toolPieces(servers: readonly LoadedServer[], defers: boolean): Piece[] {
  return servers.flatMap((server) => {
    const { tools, instructions } = server.catalog;
    const own = tools.map((tool) => {
      const definition = JSON.stringify({ name: tool.name, description: tool.description ?? '', parameters: tool.inputSchema });
      return toolPiece(server, tool, definition, defers ? [`${tool.name}\n`] : undefined);
    });
    return instructions ? [...own, serverInstructionsPiece(server, instructions, t`The server’s own instructions are assumed to be sent with every request.`)] : own;
  });
}
