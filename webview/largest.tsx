import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { ReportItem } from '../src/engine/report/report';
import { exact, roughly } from '../src/engine/report/wording';
import { type Category, categoryLabels, KINDS } from './categories';
import { Dropdown, Icon, Link } from './controls';
import { hasEditor, send } from './editor';
import { matcher } from './filter';
import { useKept } from './kept';
import type { ViewProps } from './props';
import { type Cell, Table } from './table';

const CATEGORIES: Category[] = ['tools', 'skills', 'instructions', 'subagents'];

/** Every tool, skill, subagent and file in one ranking, whichever server or plugin brings it. */
export function Largest({ report, filter }: ViewProps & { filter: string }): VNode {
  const [wanted, setWanted] = useKept('kind of largest', 'all');
  const matches = matcher(filter);
  const categories = CATEGORIES.filter((category) => wanted === 'all' || wanted === category);
  const items = report.items
    .filter(({ kind, resident, onDemand }) => categories.includes(KINDS[kind].category) && resident + onDemand > 0)
    .filter(({ name, server, plugin, file, kind }) => matches(name, server, plugin, file, kind))
    .sort((a, b) => b.onDemand - a.onDemand);
  const options = CATEGORIES.map((category) => ({ value: category, label: categoryLabels()[category] }));
  return (
    <div class="largest">
      <Dropdown
        label={t`Kind of item`}
        value={wanted}
        options={[{ value: 'all', label: t`All items` }, ...options]}
        onChange={setWanted}
      />
      {items.length === 0 ? (
        <p class="placeholder">{filter ? t`Nothing matches the filter.` : t`Nothing has been counted yet.`}</p>
      ) : (
        <Table
          label={t`Largest items`}
          header={[t`Name`, t`Resident`, t`On demand`]}
          rows={items.map((item) => rowOf(item, roughly(report)))}
          firstRows={25}
          firstOrder={{ column: 1, direction: 'descending' }}
        />
      )}
    </div>
  );
}

function rowOf(item: ReportItem, mark: string): Cell[] {
  const figureOf = (value: number): Cell => ({ value, shown: (value > 0 ? mark : '') + exact(value) });
  return [{ value: item.name, shown: <Name item={item} /> }, figureOf(item.resident), figureOf(item.onDemand)];
}

function Name({ item: { kind, name, server, plugin, file, line = 1, why } }: { item: ReportItem }): VNode {
  const origin = server ?? plugin;
  return (
    <span class="named" title={why}>
      <Icon name={KINDS[kind].icon} />
      <span>
        {hasEditor && file !== undefined ? (
          <Link onClick={() => send({ type: 'open', file, line })}>{name}</Link>
        ) : (
          name
        )}{' '}
        {origin && <span class="muted">{origin}</span>}
      </span>
    </span>
  );
}
