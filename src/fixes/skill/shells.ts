// What a host's settings say about its shell tool, which a skill's commands depend on.
import type { Session } from '../../budget/scan';
import type { Files } from '../../files/files';
import { valueAt } from '../../formats/jsonc';
import { asStrings } from '../../formats/values';
import { claudeCode } from '../../hosts/claude-code';
import { readSettings as readClaudeSettings } from '../../hosts/claude-code/settings';
import { codex } from '../../hosts/codex';
import { readConfig as readCodexConfig } from '../../hosts/codex/config';
import { Reader } from '../../hosts/common/reader';
import { geminiCli } from '../../hosts/gemini-cli';
import { readExtensions } from '../../hosts/gemini-cli/extensions';
import { readPolicies } from '../../hosts/gemini-cli/policies';
import { readSettings as readGeminiSettings } from '../../hosts/gemini-cli/settings';
import type { Host } from '../../hosts/host';
import { opencode } from '../../hosts/opencode';
import { mainAgent, readAgents } from '../../hosts/opencode/agents';
import { readConfig as readOpencodeConfig } from '../../hosts/opencode/config';
import { denial, rulesOf } from '../../hosts/opencode/permissions';
import { matchesAny } from '../../servers/tool-filter';

interface Shell {
  denies(reader: Reader, command: string): boolean;
  /** When secret-looking variables do not reach a command. */
  filtersVariables?: string;
  sandbox?: string;
}

const GEMINI_SHELL = ['run_shell_command', 'ShellTool'];

export const SHELLS: ReadonlyMap<Host, Shell> = new Map<Host, Shell>([
  [claudeCode, { denies: (reader, command) => readClaudeSettings(reader).deny.some((rule) => rule === 'Bash' || matchesAny([rule.replace(/:\*\)$/, ' *)')], `Bash(${command})`)) }],
  [opencode, { denies: opencodeDenies }],
  [geminiCli, { denies: geminiDenies, filtersVariables: 'when `security.environmentVariableRedaction` is on, and in GitHub Actions' }],
  [
    codex,
    {
      denies: (reader) => valueAt(readCodexConfig(reader).value, ['features', 'shell_tool']) === false,
      filtersVariables: 'when `shell_environment_policy` says so',
      sandbox: 'runs commands in a sandbox that by default has no network and cannot write outside the project. Its servers run outside it',
    },
  ],
]);

/** False also where the host keeps no such rules in files. */
export function deniesCommand(files: Files, { host, place }: Session, command: string): boolean {
  return SHELLS.get(host)?.denies(new Reader(files, place, host.label), command) ?? false;
}

function opencodeDenies(reader: Reader, command: string): boolean {
  const config = readOpencodeConfig(reader);
  return denial([config.merged, mainAgent(readAgents(reader, config), config)?.fields ?? {}].flatMap(rulesOf), 'bash', command) !== undefined;
}

function geminiDenies(reader: Reader, command: string): boolean {
  const settings = readGeminiSettings(reader);
  const covers = (entry: string): boolean => {
    const [tool = '', prefix = ''] = entry.split(/[()]/);
    return GEMINI_SHELL.includes(tool) && `${command} `.startsWith(prefix && `${prefix} `);
  };
  const core = settings.layers.map(({ json }) => valueAt(json.value, ['tools', 'core'])).find(Array.isArray);
  const [strongest] = readPolicies(reader, settings, readExtensions(reader))
    .filter(({ rule }) => !['mcpName', 'argsPattern', 'commandRegex', 'modes', 'interactive', 'subagent', 'toolAnnotations'].some((key) => key in rule))
    .filter(({ rule }) => asStrings([rule.toolName].flat()).some((tool) => asStrings([rule.commandPrefix ?? ''].flat()).some((prefix) => covers(`${tool === '*' ? GEMINI_SHELL[0] : tool}(${prefix})`))))
    .sort((a, b) => b.tier - a.tier || Number(b.rule.priority ?? 0) - Number(a.rule.priority ?? 0));
  return settings.union('tools.exclude').some(covers) || (core !== undefined && !asStrings(core).some(covers)) || strongest?.rule.decision === 'deny';
}
