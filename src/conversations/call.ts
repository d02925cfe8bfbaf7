import { digest } from '../files/private-store';
import { asFields, asString } from '../formats/values';

/** The hosts' own tools for reading and listing a server's resources. */
const RESOURCE_TOOL = /^(read|list)_?mcp_?resource/i;

export interface Call {
  callId: string;
  tool: string;
  mcp?: { server: string; tool: string };
  /** A digest of the file or address that it is about, or else of its tool and arguments. */
  subject: string;
  /** For a call that starts a subagent: the few words in which the agent describes the task. */
  description?: string;
  isAboutFile: boolean;
  isWrite: boolean;
  /** How many compactions came before its result. */
  stretch: number;
  /** How many requests and how many of the user's messages came before it. */
  step: number;
  turn: number;
  time?: number;
  inputTokens: number;
  resultTokens: number;
}

export function nameOf({ tool, mcp }: Pick<Call, 'tool' | 'mcp'>): string {
  return mcp ? `${mcp.server}: ${mcp.tool}` : tool;
}

/** `text` is the input as it was sent. */
export function subjectOf(
  tool: string,
  input: unknown,
  text: string,
): Pick<Call, 'subject' | 'isAboutFile' | 'isWrite'> {
  const target = targetOf(input);
  const { offset, view_range: range, start_line: start } = asFields(input);
  return {
    subject: digest(target === undefined ? [tool, text] : [target, offset || range || start || 0]),
    isAboutFile: target !== undefined,
    isWrite: /write|edit|create|patch|replace/i.test(tool),
  };
}

/** A skill behind a pointer, and any skill in some hosts, is loaded by reading its file. */
export function skillReadBy(input: unknown, text: string): string | undefined {
  const read = targetOf(input) ?? /\b(?:cat|sed|head|Get-Content) [^|;&]*/.exec(text.slice(0, 1000))?.[0] ?? '';
  // A matched substring keeps the whole text in memory, and a copy of it does not.
  return structuredClone(/skills[\\/]+(?:[\w.-]+[\\/]+)*?([\w.-]+)[\\/]+SKILL\.md/.exec(read)?.[1]);
}

export function isResourceTool(tool: string): boolean {
  return RESOURCE_TOOL.test(tool);
}

/** The server whose resources a call asks for. */
export function serverReadBy(tool: string, input: unknown): string | undefined {
  const { server, serverName } = asFields(input);
  return isResourceTool(tool) ? asString(server ?? serverName) : undefined;
}

/** The one file or address that a call is about. A search is about its pattern too, and so has none. */
function targetOf(input: unknown): string | undefined {
  const { file_path, filePath, absolute_path, path, url, command, cmd, pattern, query } = asFields(input);
  if (pattern !== undefined || query !== undefined) return undefined;
  return (
    asString(file_path ?? filePath ?? absolute_path ?? path ?? url) ??
    /^cat (\S+)$/.exec(asString(command ?? cmd) ?? '')?.[1]
  );
}
