import { type Command, Option } from 'commander';
import type { Engine } from '../../engine/engine';
import type { Offer } from '../../engine/report/report';
import { isOverBudget, verdictOf } from '../../engine/report/wording';
import { Refusal } from '../../files/files';
import { type FixOption, ONLY, type Scoped, SCOPES } from '../../fixes/options';
import { fit as fitToBudget, FIXES, type FixId } from '../../fixes/registry';
import { wholeNumberOrZero } from '../arguments';
import { parseNameList } from '../name-list';
import { openEngine } from '../open-engine';
import { type CommonOptions, LIMITS, PROBING, SESSION, withCommonOptions } from '../options';
import { suggestionLines } from '../render/offer-text';
import { print, printJson } from '../render/output';
import { type PreviewOptions, showPreview, withPreviewOptions } from '../render/show-preview';
import { sessionWordsOf } from '../render/show-report';

interface FixOptions extends CommonOptions, PreviewOptions, Scoped {
  apply?: FixId;
  only?: string[];
  to?: number;
  unused?: boolean;
}

export function addFix(program: Command): void {
  const flags = declaredFlags();
  const fixCommand = withCommonOptions(program.command('fix'), [...SESSION, ...LIMITS, ...PROBING])
    .description('list the fixes that are worth applying, preview one, or write it')
    .argument('[dir]', 'the workspace', '.')
    .addOption(new Option('--apply <id>', 'the fix').choices(FIXES.map(({ id }) => id)));
  for (const flag of flags.values()) fixCommand.addOption(flag);
  withPreviewOptions(fixCommand)
    .addOption(
      new Option(
        '--scope <scope>',
        'whose files to change; user and all write outside the workspace (default: project)',
      ).choices(SCOPES),
    )
    .option(
      '--unused',
      'for disable-tools: every tool with no call in the last 30 days, or those of the servers in --only',
    )
    .addHelpText('after', `\nFixes:\n${FIXES.map(({ id, summary }) => `  ${id.padEnd(20)}${summary}`).join('\n')}`)
    .action(async (folder: string, options: FixOptions, command: Command) => {
      const { to, scope } = options;
      const id = options.apply ?? (to === undefined ? undefined : fitToBudget.id);
      const given = [...flags].map(([name, flag]): [string, unknown] => [
        name,
        command.getOptionValue(flag.attributeName()),
      ]);
      const asksForMore =
        options.write === true || options.unused === true || given.some(([, value]) => value !== undefined);
      if (!id && asksForMore) command.error('error: name a fix with --apply, or a target with --to');
      const engine = await openEngine(command, folder, options);
      if (!id) return showSuggestions(engine, command, options);
      const chosen = FIXES.find((fix) => fix.id === id);
      if (chosen?.readsUse) await engine.use();
      if (chosen?.readsResults) await engine.replay();
      const only = options.unused ? await unusedTools(engine, options.only) : options.only;
      // The engine checks the options, and drops those that this fix does not take.
      showPreview(engine, { ...Object.fromEntries(given), id, only, scope }, folder, options);
    });
}

async function showSuggestions(engine: Engine, command: Command, { json }: FixOptions): Promise<void> {
  const report = await engine.report();
  await engine.use();
  const { fixes, choices } = engine.suggestions();
  const { text: verdict } = verdictOf(report);
  const withOnly = (offer: Offer): object => ({ only: [], ...offer });
  if (json) return printJson({ verdict, fixes: fixes.map(withOnly), choices: choices.map(withOnly) });
  const sessionWords = [...sessionWordsOf(command), '--host', report.host];
  print(suggestionLines(verdict, { fixes, choices }, sessionWords, isOverBudget(report) ? report.budget : undefined));
}

/** One flag for each option that some fix declares, by the option's name. */
function declaredFlags(): Map<string, Option> {
  const declared = new Map(FIXES.flatMap(({ options }) => Object.entries(options)));
  return new Map([...declared].map(([name, option]) => [name, flagFor(option)]));
}

function flagFor(option: FixOption): Option {
  // A target stands in for `--apply`, so it names no fix in its help.
  if (option === fitToBudget.options.target)
    return new Option(option.flag, option.help).argParser(wholeNumberOrZero).conflicts('apply');
  const takers = FIXES.filter(({ options }) => Object.values(options).includes(option));
  const labels = takers.map(({ id }) => (id === fitToBudget.id ? '--to' : id));
  const flag = new Option(option.flag, option === ONLY ? option.help : `for ${labels.join(' and ')}: ${option.help}`);
  if (option.type === 'names') return flag.argParser(parseNameList);
  return option.type === 'count' ? flag.argParser(wholeNumberOrZero) : flag;
}

async function unusedTools(engine: Engine, servers: readonly string[] | undefined): Promise<string[]> {
  const { rows, conversations, days, enough } = await engine.use();
  if (conversations < enough)
    throw new Refusal(
      `It takes ${enough} conversations to say that a tool is unused, and this host has ${conversations} here. Name the tools with --only.`,
    );
  const unused = rows.filter(
    ({ kind, verdict, server = '' }) =>
      kind === 'tool' && verdict === 'never-used' && (servers?.includes(server) ?? true),
  );
  if (unused.length === 0)
    throw new Refusal(
      `No measured tool${servers ? ' of those servers' : ''} has gone without a call in the last ${days} days. Only tools that ${enough} conversations are known to have had are judged; “conversations --use --all” has the reasons.`,
    );
  return unused.map(({ server, name }) => `${server}/${name}`);
}
