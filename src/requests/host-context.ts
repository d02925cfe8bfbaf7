// Hosts put instructions and listings into the user's first turn, in tags. Users wrap what they paste in tags too,
// so only a tag that a host is known to write counts, and only before or after all that the user typed.

const HOST_TAGS = [
  // Claude Code and opencode.
  'system-reminder',
  'available-deferred-tools',
  // Codex.
  'environment_context',
  'user_instructions',
  // Gemini CLI.
  'session_context',
  'hook_context',
  // Copilot CLI.
  'current_datetime',
  'system_reminder',
  // VS Code.
  'environment_info',
  'workspace_info',
  'userMemory',
  'sessionMemory',
  'repoMemory',
];

const WRAPPERS = [
  ...HOST_TAGS.map((tag) => ({ start: `<${tag}>`, end: `</${tag}>` })),
  // Codex's tag for instruction files is one that a user might write, so its heading must come first.
  { start: '# AGENTS.md instructions', end: '</INSTRUCTIONS>' },
];

/** Parts a user's message into what its host added, and the user's own words. */
export function splitHostContext(text: string): { added: string; typed: string } {
  let typed = text;
  let before = '';
  let after = '';
  for (let block = leadingBlockOf(typed); block; block = leadingBlockOf(typed)) {
    before += block;
    typed = typed.slice(block.length);
  }
  for (let block = trailingBlockOf(typed); block; block = trailingBlockOf(typed)) {
    after = block + after;
    typed = typed.slice(0, -block.length);
  }
  return typed.trim() === '' && typed !== text ? { added: text, typed: '' } : { added: before + after, typed };
}

function leadingBlockOf(text: string): string | undefined {
  const wrapper = WRAPPERS.find(({ start }) => text.trimStart().startsWith(start));
  if (!wrapper) return undefined;
  const start = text.indexOf(wrapper.start);
  const [firstLine = '', ...lines] = text.slice(start).split(/(?<=\n)/);
  const closesAt = firstLine.indexOf(wrapper.end);
  if (closesAt >= 0) return text.slice(0, start + closesAt + wrapper.end.length);
  // An instruction file can mention the tags in a sentence, or quote a whole block. The host's own end a line.
  let depth = 1;
  let length = start + firstLine.length;
  let lastClosed: number | undefined;
  for (const line of lines) {
    length += line.length;
    const isClosing = line.trimEnd().endsWith(wrapper.end);
    const isOpening = line.trimStart().startsWith(wrapper.start) && (isClosing || !line.includes(wrapper.end));
    depth += Number(isOpening) - Number(isClosing);
    if (isClosing) lastClosed = length;
    if (depth === 0) break;
  }
  return lastClosed === undefined ? undefined : text.slice(0, lastClosed);
}

function trailingBlockOf(text: string): string | undefined {
  const wrapper = WRAPPERS.find(({ end }) => text.trimEnd().endsWith(end));
  const start = wrapper ? text.lastIndexOf(`\n${wrapper.start}`) : -1;
  return start < 0 ? undefined : text.slice(start);
}
