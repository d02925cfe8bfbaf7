// The engine's messages are read in the editor and in a terminal. What to do next differs: one has buttons and the
// other has flags. Like the language, the surface is set once for a process.

let isTerminal = false;

export function wordForTerminal(): void {
  isTerminal = true;
}

/** Only the editor's wording is translated. */
export function bySurface({ editor, terminal }: { editor: string; terminal: string }): string {
  return isTerminal ? terminal : editor;
}

/** A message and then what to do about it, where this surface has a way. */
export function withRemedy(message: string, { editor = '', terminal }: { editor?: string; terminal: string }): string {
  // A full-width stop has its own gap.
  const gap = message.endsWith('。') ? '' : ' ';
  return `${message}${gap}${bySurface({ editor, terminal })}`.trimEnd();
}
