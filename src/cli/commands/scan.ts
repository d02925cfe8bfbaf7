import { type Command, Option } from 'commander';
import type { Engine } from '../../engine/engine';
import type { Answers } from '../../engine/editor/panel-messages';
import { openEngine, probeFolders } from '../open-engine';
import { type CommonOptions, LIMITS, PROBING, SESSION, withCommonOptions } from '../options';
import { withoutCaptions, withoutTitle } from '../render/conversation-text';
import { print, printJson } from '../render/output';
import { workspaceLines, workspaceMarkdown } from '../render/places-text';
import { type ReportOptions, showReport, withReportOptions } from '../render/show-report';
import { type SubjectOptions, withSubjectOptions } from '../subject';
import { rowsOf } from '../workspaces';

interface ScanOptions extends CommonOptions, ReportOptions, SubjectOptions {
  folders?: boolean;
  format: 'text' | 'markdown';
}

/** Each of these needs more than a row of a table. */
const FOR_ONE_WORKSPACE = ['hosts', 'html', 'folders', 'server', 'tools'] as const;

export function addScan(program: Command): void {
  withSubjectOptions(withReportOptions(withCommonOptions(program.command('scan'), [...SESSION, ...LIMITS, ...PROBING])))
    .description('show what the host sends before you type')
    .argument('[dir...]', 'the workspace, or several for one table', ['.'])
    .option('--hosts', 'also compare the workspace’s cost on every host')
    .addOption(
      new Option('--format <format>', 'markdown prints a table with a row for each workspace')
        .choices(['text', 'markdown'])
        .default('text'),
    )
    .action((folders: string[], options: ScanOptions, command: Command) =>
      folders.length > 1 || options.format === 'markdown'
        ? scanMany(command, folders, options)
        : scanOne(command, folders[0]!, options),
    );
}

async function scanOne(command: Command, folder: string, options: ScanOptions): Promise<void> {
  const engine = await openEngine(command, folder, options);
  if (options.folders && options.probe) await probeFolders(command, engine, folder, options);
  const own = await engine.report();
  const costs = options.package ? engine.packageCosts() : undefined;
  const report = {
    ...own,
    complete: own.complete && !costs?.missing.length,
    package: costs,
    server: engine.serverCosts(),
    folders: options.folders ? engine.folderCosts() : undefined,
  };
  const answers = {
    hosts: options.hosts || options.html ? engine.compareHosts() : undefined,
    ...(options.html ? await conversationAnswers(engine) : {}),
  };
  await showReport(command, { report, answers }, options);
}

async function scanMany(command: Command, folders: string[], options: ScanOptions): Promise<void> {
  const misplaced = FOR_ONE_WORKSPACE.find((name) => options[name] !== undefined);
  if (misplaced) command.error(`error: --${misplaced} does not go with a table of workspaces`);
  const workspaces = await rowsOf(command, folders, options);
  if (workspaces.every(({ error }) => error !== undefined)) process.exitCode = 1;
  if (options.json) printJson({ workspaces });
  else print(options.format === 'markdown' ? workspaceMarkdown(workspaces) : workspaceLines(workspaces));
}

async function conversationAnswers(engine: Engine): Promise<Answers> {
  const { conversations, notices } = await engine.conversations();
  const newest = conversations.length > 0 ? withoutCaptions(await engine.conversation('newest')) : undefined;
  return {
    conversations: { conversations: conversations.map(withoutTitle), notices },
    conversation: newest,
    use: await engine.use(),
  };
}
