// Previews a fix or a revert, and writes it if asked to.
import type { Command } from 'commander';
import type { Engine } from '../../engine/engine';
import type { FitStep, FixRequest, Preview } from '../../engine/report/report';
import { counted, exact, hasEdits, isExtraOn, riskLabel, roughly, savingOf } from '../../engine/report/wording';
import { listOf } from '../../formats/words';
import { nameList } from '../name-list';
import { type Line, print, printJson, styled } from './output';
import { folderWords, ownCommand } from './own-command';

const MOST_DIFFS = 12;

export interface PreviewOptions {
  write?: boolean;
  all?: boolean;
  json?: boolean;
}

export function withPreviewOptions(command: Command): Command {
  return command
    .option('--all', 'show the diff of every file')
    .option('--write', 'change the files; without it, nothing is changed');
}

export function showPreview(
  engine: Engine,
  request: FixRequest,
  folder: string,
  { write = false, all = false, json }: PreviewOptions,
): void {
  const preview = engine.preview(request);
  if (write) engine.apply(preview.token);
  if (!json) return print(previewLines(preview, folder, write, all));
  const { title, risk, notes, effects, files, receipts, fit } = preview;
  const [{ before, after, saves }] = effects;
  const changed = [...files.map(({ file }) => file), ...receipts];
  printJson({
    before,
    after,
    saves,
    files: changed,
    receipts,
    written: write,
    title,
    risk,
    notes,
    effects,
    fit,
    diffs: files,
  });
}

function previewLines(preview: Preview, folder: string, isWritten: boolean, showsAll: boolean): Line[] {
  const { title, risk, notes, effects, files, receipts, fit } = preview;
  const general = notes.filter(({ step }) => step === undefined).map((note) => noteLine(note));
  const steps = stepLines(fit?.steps ?? [], notes);
  if (!hasEdits(preview)) return [`${title}.`, ...steps, ...general];
  const shown = isWritten ? [] : showsAll ? files : files.slice(0, MOST_DIFFS);
  const diffLine = (line: string): Line =>
    line.startsWith('+') ? styled('green', line) : line.startsWith('-') ? styled('red', line) : styled('dim', line);
  return [
    [styled('bold', title), styled('dim', `  ${riskLabel(risk)}`)],
    ...effects.map(
      (effect) =>
        `  ${effect.hostLabel}: ${roughly(preview)}${exact(effect.before)} → ${exact(effect.after)} resident (${savingOf(effect)})`,
    ),
    ...steps,
    ...(fit ? [`  Your set-up then adds ${counted(fit.reached, 'token')}.`] : []),
    ...(general.length > 0 ? ['', ...general] : []),
    ...shown.flatMap(({ file, change, diff }) => [
      '',
      styled('bold', `${file} (${change})`),
      ...diff.split('\n').map(diffLine),
    ]),
    ...(!isWritten && shown.length < files.length
      ? ['', `…and ${counted(files.length - shown.length, 'more file')}; --all shows them.`]
      : []),
    '',
    ...(isWritten ? [] : extraLines(preview)),
    ...(receipts.length > 0 ? [styled('dim', `Receipts: ${listOf(receipts, 3)}`)] : []),
    isWritten
      ? `Wrote ${counted(files.length, 'file')}. “${ownCommand('undo', ...folderWords(folder))}” takes it back.`
      : 'Nothing was changed. Add --write to apply this.',
  ];
}

function extraLines({ extra, request }: Preview): Line[] {
  if (!extra || isExtraOn(extra, request)) return [];
  return [
    `${extra.label}: ${Object.keys(extra.options)
      .map((name) => `--${name}`)
      .join(' ')}`,
  ];
}

function noteLine({ kind, text }: Preview['notes'][number], indent = ''): Line {
  return kind === 'warning' ? [indent, styled('yellow', '! '), text] : `${indent}- ${text}`;
}

function stepLines(steps: readonly FitStep[], notes: Preview['notes']): Line[] {
  const linesOf = (step: FitStep): Line[] => [
    [
      `  [${step.isOn ? 'x' : ' '}] ${step.title} (${savingOf(step)}, ${riskLabel(step.risk)})`,
      styled('dim', `  ${nameList([step.key], process.platform)}`),
    ],
    ...notes.filter((note) => note.step === step.key).map((note) => noteLine(note, '      ')),
  ];
  const choices = steps.filter(({ isUsersChoice }) => isUsersChoice);
  const caution =
    'These steps are taken only if you name them in --with. The agent will no longer see a rule that moves, unless it looks for it.';
  return [
    ...steps.filter(({ isUsersChoice }) => !isUsersChoice).flatMap(linesOf),
    ...(choices.length > 0 ? ['', caution, ...choices.flatMap(linesOf)] : []),
  ];
}
