import { asNumber } from '../../formats/values';
import { Reader } from '../common/reader';
import { copilot } from '../copilot';
import { readSettings } from '../copilot/locations';
import { runtimeSetup } from '../copilot/runtime';
import { withDisabled } from '../copilot/servers';
import type { Host } from '../host';
import type { Server } from '../setup';
import { locationsOf } from './locations';
import { readServers } from './servers';
import { readEditorSettings, userFolder } from './settings';

const LABEL = 'VS Code';

/** VS Code's default agent: Copilot's runtime, with the editor's own files and settings on top. */
export const vscode: Host = {
  id: 'vscode',
  label: LABEL,
  spansRoots: true,
  models: copilot.models,
  capabilities: { ...copilot.capabilities, roots: { listChanged: true } },
  markers: { own: ['.vscode/mcp.json'], shared: copilot.markers.shared },
  userMarker: userFolder,
  discover(reader) {
    const editor = readEditorSettings(reader);
    const own = readSettings(reader);
    const settings = {
      ...own,
      toolSearch: editor.get('chat.agentHost.copilot.toolSearch.enabled') !== false,
      deferAbove: asNumber(editor.get('chat.agentHost.copilot.toolSearch.deferThreshold')) ?? 1,
      skillCharacters: asNumber(editor.get('chat.copilot.skillCharBudget')) ?? own.skillCharacters,
    };
    return runtimeSetup(reader, { settings, locations: locationsOf(reader.place, editor), servers: withDisabled(readServers(reader, editor), settings).map(withholdIfInteractive) });
  },
  toolPrefix: copilot.toolPrefix,
  skillRoots: (files, place) => locationsOf(place, readEditorSettings(new Reader(files, place, LABEL))).skills,
  skillSwitch: copilot.skillSwitch,
  transcripts: copilot.transcripts,
};

function withholdIfInteractive(server: Server): Server {
  const withheld = 'VS Code does not forward a server that uses `${input:}` or `${command:}` to its Copilot agent. Only the Local agent gets its tools.';
  return server.inputs.length > 0 ? { ...server, withheld } : server;
}
