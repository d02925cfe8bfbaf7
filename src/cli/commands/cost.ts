import { type Command, InvalidArgumentError } from 'commander';
import { moneyFor, type Task, taskCost } from '../../budget/task-cost';
import { counted, exact, percent } from '../../engine/report/wording';
import { FIXES, type FixId } from '../../fixes/registry';
import { positiveNumber, wholeNumber } from '../arguments';
import { openEngine } from '../open-engine';
import { type CommonOptions, PROBING, SESSION, withCommonOptions } from '../options';
import { print, printJson, styled } from '../render/output';
import { table } from '../render/table';

interface CostOptions extends CommonOptions, Partial<Omit<Task, 'resident'>> {
  with?: FixId[];
  resultTokensAfter?: number;
  historyWindowAfter?: number;
  price?: number;
  cacheDiscount: number;
}

export function addCost(program: Command): void {
  withCommonOptions(program.command('cost'), [...SESSION, ...PROBING])
    .description('add up the input of a task of several requests, before and after fixes')
    .argument('[dir]', 'the workspace', '.')
    .option('--with <ids>', 'the fixes to assume, apart by commas', fixIds)
    .option('--requests <count>', 'requests in the task (default: from recent conversations)', wholeNumber)
    .option('--turn-tokens <tokens>', 'what each turn adds to the history (default: likewise)', wholeNumber)
    .option('--result-tokens <tokens>', 'the size of a tool result (default: likewise)', wholeNumber)
    .option('--history-window <turns>', 'how many turns and results a request keeps (default: all)', wholeNumber)
    .option('--result-tokens-after <tokens>', 'the size of a tool result afterwards', wholeNumber)
    .option('--history-window-after <turns>', 'the window afterwards', wholeNumber)
    .option('--price <amount>', 'the price of a million input tokens; without it no money is shown', positiveNumber)
    .option('--cache-discount <percent>', 'how much less a cached token costs', percentage, 0)
    .action(async (folder: string, options: CostOptions, command: Command) => {
      const engine = await openEngine(command, folder, options);
      const seed = await engine.taskSeed();
      const resident = engine.residentWith((options.with ?? []).map((id) => ({ id })));
      const {
        requests = seed.requests,
        turnTokens = seed.turnTokens,
        resultTokens = seed.resultTokens,
        historyWindow,
        price,
        cacheDiscount,
      } = options;
      const windowAfter = options.historyWindowAfter ?? historyWindow;
      const costOf = (task: Task): ReturnType<typeof taskCost> & { task: Task; money: number | null } => {
        const cost = taskCost(task);
        return {
          task,
          ...cost,
          money: price === undefined ? null : moneyFor(cost, { perMillion: price, cacheDiscount }),
        };
      };
      const before = costOf({
        requests,
        turnTokens,
        resultTokens,
        historyWindow,
        resultWindow: historyWindow,
        resident: resident.before,
      });
      const after = costOf({
        requests,
        turnTokens,
        resultTokens: options.resultTokensAfter ?? resultTokens,
        historyWindow: windowAfter,
        resultWindow: windowAfter,
        resident: resident.after,
      });
      if (options.json) return printJson({ seed, before, after });
      print([
        styled('bold', `Input of a task of ${counted(requests, 'request')}`),
        ...table(
          ['', 'Before', 'After'],
          (['resident', 'history', 'results', 'total'] as const).map((part) => [part, before[part], after[part]]),
        ),
        `  ${percent(Math.abs(before.total - after.total), before.total)} ${after.total > before.total ? 'more' : 'less'}`,
        ...(before.money === null
          ? []
          : [
              `  At ${price} a million tokens and a ${cacheDiscount}% cache discount: ${before.money.toFixed(2)} → ${after.money?.toFixed(2)}`,
            ]),
        '',
        styled(
          'dim',
          `A turn adds ${exact(turnTokens)} tokens and a result ${exact(resultTokens)}. Defaults are ${seed.conversations > 0 ? `medians of ${counted(seed.conversations, 'conversation')}` : 'assumed, since there is no conversation yet'}.`,
        ),
      ]);
    });
}

function percentage(text: string): number {
  if (!(Number(text) >= 0 && Number(text) <= 100)) throw new InvalidArgumentError('It must be from 0 to 100.');
  return Number(text);
}

function fixIds(text: string): FixId[] {
  const known = FIXES.map(({ id }) => id);
  return text.split(',').map((name) => {
    const id = known.find((each) => each === name);
    if (!id) throw new InvalidArgumentError(`The fixes are ${known.join(', ')}.`);
    return id;
  });
}
