// Words of a command that is pasted into a shell. On Windows that can be cmd.exe, PowerShell or Git Bash.

const PLAIN = /^[\w,./:-]+$/;
/** PowerShell makes a list of words that are apart by commas. */
const PLAIN_ON_WINDOWS = /^[\w./:-]+$/;
/** What PowerShell acts on between double quotes. It takes curly quotes for straight ones. */
const ACTIVE_IN_POWERSHELL = /\$(?![\\/]|$)|[`“”„]/;

export function commandLine(words: readonly string[], platform: NodeJS.Platform): string {
  return words.map((word) => shellWord(word, platform)).join(' ');
}

export function shellWord(word: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return PLAIN.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  if (PLAIN_ON_WINDOWS.test(word)) return word;
  // No spelling of these suits cmd.exe too, and PowerShell is the one that would run a part of the word.
  if (ACTIVE_IN_POWERSHELL.test(word)) return `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
  // A backslash before the closing quote would escape it. Only a folder ends in one, and a slash serves as well.
  return `"${word.replace(/\\+$/, '/').replaceAll('"', '""')}"`;
}
