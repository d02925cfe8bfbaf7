import { type Command, Option } from 'commander';
import type { FixRequest, Preview } from '../engine/report';
import { counted, exact, roughly, savingOf } from '../engine/wording';
import { FIXES } from '../fixes/plan';
import { type CommonOptions, openEngine, withCommonOptions } from './options';
import { type Line, print, printJson, styled } from './output';

const MOST_DIFFS = 12;

interface FixOptions extends CommonOptions, Omit<FixRequest, 'id'> {
  apply: string;
  write?: boolean;
  all?: boolean;
}

export function addFix(program: Command): void {
  withCommonOptions(program.command('fix'))
    .description('preview a fix, or write it')
    .argument('[dir]', 'the workspace', '.')
    .addOption(new Option('--apply <id>', 'the fix').choices(FIXES.map(({ id }) => id)).makeOptionMandatory())
    .option('--only <names>', 'the servers or skills to act on, apart by commas', (text) => text.split(',').map((name) => name.trim()))
    .addOption(new Option('--scope <scope>', 'whose files to change; user and all write outside the workspace (default: project)').choices(['project', 'user', 'all']))
    .option('--bare', 'for pointers: name no topics, for the smallest listing')
    .option('--all', 'show the diff of every file')
    .option('--write', 'change the files; without it, nothing is changed')
    .addHelpText('after', `\nFixes:\n${FIXES.map(({ id, summary }) => `  ${id.padEnd(20)}${summary}`).join('\n')}`)
    .action(async (folder: string, options: FixOptions, command: Command) => {
      const { apply: id, only, scope, bare, write = false } = options;
      const engine = await openEngine(command, folder, options);
      const preview = engine.preview({ id, only, scope, bare });
      if (write) engine.apply(preview.token);
      const { title, notes, effects, files } = preview;
      const [{ before, after, saves }] = effects;
      if (options.json) printJson({ before, after, saves, files: files.map(({ file }) => file), written: write, title, notes, effects, diffs: files });
      else print(previewLines(preview, write, options.all === true));
    });
}

function previewLines(preview: Preview, isWritten: boolean, showsAll: boolean): Line[] {
  const { title, notes, effects, files } = preview;
  const noteLines = notes.map(({ kind, text }): Line => (kind === 'warning' ? [styled('yellow', '! '), text] : `- ${text}`));
  if (files.length === 0) return [`${title}.`, ...noteLines];
  const shown = isWritten ? [] : showsAll ? files : files.slice(0, MOST_DIFFS);
  const diffLine = (line: string): Line => (line.startsWith('+') ? styled('green', line) : line.startsWith('-') ? styled('red', line) : styled('dim', line));
  return [
    styled('bold', title),
    ...effects.map((effect) => `  ${effect.hostLabel}: ${roughly(preview)}${exact(effect.before)} → ${exact(effect.after)} resident (${savingOf(effect)})`),
    '',
    ...noteLines,
    ...shown.flatMap(({ file, change, diff }) => ['', styled('bold', `${file} (${change})`), ...diff.split('\n').map(diffLine)]),
    ...(!isWritten && shown.length < files.length ? ['', `…and ${counted(files.length - shown.length, 'more file')}; --all shows them.`] : []),
    '',
    isWritten ? `Wrote ${counted(files.length, 'file')}. “context-budget undo” takes it back.` : 'Nothing was changed. Add --write to apply this.',
  ];
}
