import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { moneyFor, type Task, taskCost } from '../../src/budget/task-cost';
import type { Offer, Report } from '../../src/engine/report';
import { counted, percent, roughly } from '../../src/engine/wording';
import { Checkbox, NumberField } from '../controls';
import { Section, Table } from '../table';
import type { AskingProps } from './conversation';

type Field = 'requests' | 'turnTokens' | 'resultTokens' | 'window' | 'resultTokensAfter' | 'windowAfter' | 'price' | 'discount';

const PARTS = { resident: 'Resident', history: 'History', results: 'Tool results', total: 'Total input' } as const;

/** Every request sends the whole context again, so a small resident saving is paid many times over. */
export function Cost({ report, answers: { seed, resident }, question, ask }: AskingProps & { report: Report }): VNode | null {
  const [typed, setTyped] = useState<Partial<Record<Field, number>>>({});
  if (!seed || !resident) return null;
  const { requests = seed.requests, turnTokens = seed.turnTokens, resultTokens = seed.resultTokens, window, price, discount = 0 } = typed;
  const costOf = (own: Pick<Task, 'resident' | 'resultTokens'>, kept: number | undefined): ReturnType<typeof taskCost> =>
    taskCost({ requests: Math.round(requests), turnTokens, historyWindow: kept, resultWindow: kept, ...own });
  const before = costOf({ resident: resident.before, resultTokens }, window);
  const after = costOf({ resident: resident.after, resultTokens: typed.resultTokensAfter ?? resultTokens }, typed.windowAfter ?? window);
  const money = [before, after].map((cost) => moneyFor(cost, { perMillion: price ?? 0, cacheDiscount: Math.min(discount, 100) }).toFixed(2));
  const field = (name: Field, label: string, usual: number | string): VNode => <NumberField label={label} usual={String(usual)} onInput={(value) => setTyped({ ...typed, [name]: value })} />;
  const isSame = (a: Pick<Offer, 'id' | 'only' | 'scope'>, b: Offer): boolean => a.id === b.id && a.scope === b.scope && a.only?.join() === b.only?.join();
  const offers = report.findings.flatMap(({ fixes }) => fixes.slice(0, 1)).filter(({ saves }) => saves);
  return (
    <Section title="What a task costs">
      <p class="muted">
        Every request sends the whole context again. The figures start from {seed.conversations > 0 ? `the medians of your last ${counted(seed.conversations, 'conversation')}` : 'assumptions, since there is no conversation yet'}.
      </p>
      <div class="cost">
        <div>
          <div class="fields">
            {field('requests', 'Requests', seed.requests)}
            {field('turnTokens', 'Tokens a turn', seed.turnTokens)}
            {field('resultTokens', 'Tokens a result', seed.resultTokens)}
            {field('window', 'Turns kept', 'all')}
          </div>
          <div class="fields">
            {field('price', 'Price a million', 'not set')}
            {field('discount', 'Cache discount %', 0)}
            {field('resultTokensAfter', 'Result, after', resultTokens)}
            {field('windowAfter', 'Turns kept, after', window ?? 'all')}
          </div>
          {offers.map((offer) => (
            <Checkbox label={offer.title} checked={question.fixes.some((fix) => isSame(fix, offer))} onChange={(isOn) => ask({ fixes: [...question.fixes.filter((fix) => !isSame(fix, offer)), ...(isOn ? [offer] : [])] })} />
          ))}
        </div>
        <div>
          <Table label="Cumulative input" header={[`${roughly(report)}Tokens`, 'Before', 'After']} rows={Object.entries(PARTS).map(([part, label]) => [label, before[part as keyof typeof PARTS], after[part as keyof typeof PARTS]])} />
          <p role="status">
            {after.total !== before.total && <span class={after.total < before.total ? 'saving' : undefined}>{`${percent(Math.abs(before.total - after.total), before.total)} ${after.total < before.total ? 'less' : 'more'}. `}</span>}
            {price !== undefined && `At your price: ${money[0]} before, ${money[1]} after.`}
          </p>
        </div>
      </div>
    </Section>
  );
}
