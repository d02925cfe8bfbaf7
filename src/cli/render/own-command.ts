import { commandLine } from '../../formats/shell';

/** One of our commands, quoted for this system's shells. */
export function ownCommand(...words: string[]): string {
  return commandLine(['context-budget', ...words], process.platform);
}

/** The argument that takes a command to the same workspace again. */
export function folderWords(folder: string): string[] {
  return folder === '.' ? [] : [folder];
}
