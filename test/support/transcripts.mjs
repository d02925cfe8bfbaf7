export function lines(...records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

/** Exactly this many tokens. */
export function words(count) {
  return ' word'.repeat(count);
}

export function claudeFile(box, session) {
  return `~/.claude/projects/${box.root.replace(/[^a-z\d]/gi, '-')}/${session}.jsonl`;
}

/** A Claude Code conversation in the example workspace, as files to write. */
export function exampleConversation(box) {
  const steps = [['Read', 2400], ['mcp__playwright__browser_navigate', 5200], ['mcp__playwright__browser_snapshot', 11_800], ['Bash', 3100], ['Read', 1700], ['mcp__playwright__browser_snapshot', 9600], ['Edit', 120]];
  let input = 15_000;
  const records = steps.flatMap(([name, size], index) => {
    const usage = { input_tokens: input, output_tokens: 380 };
    input += size + 380;
    const content = [{ type: 'thinking', thinking: words(260) }, { type: 'text', text: words(110) }, { type: 'tool_use', id: `call-${index}`, name, input: { step: index } }];
    return [
      { type: 'assistant', message: { id: `message-${index}`, model: 'claude-opus-5-6', content, usage } },
      { type: 'user', message: { content: [{ type: 'tool_result', tool_use_id: `call-${index}`, content: words(size) }] } },
    ];
  });
  return { [claudeFile(box, 'checkout')]: lines({ type: 'user', message: { content: 'The discount code vanishes at checkout. Find out why.' } }, ...records) };
}
