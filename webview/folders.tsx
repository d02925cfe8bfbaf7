import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { FolderCost } from '../src/engine/report/report';
import { exact, roughly } from '../src/engine/report/wording';
import { Icon, Link, SPINNER } from './controls';
import { send } from './editor';
import { matcher } from './filter';
import { Notice } from './notices';
import type { ViewProps } from './props';
import { type Cell, Section, Table } from './table';

export function Folders({ folders, editor, filter }: ViewProps & { folders?: FolderCost[]; filter: string }): VNode {
  if (!folders) return <Notice icon={SPINNER}>{t`Counting each folder…`}</Notice>;
  const matches = matcher(filter);
  return (
    <Section title={t`What an agent adds when it starts in each folder`}>
      <Table
        label={t`Folders`}
        header={[t`Folder`, t`Host`, t`Resident`, t`Budget`]}
        rows={folders.filter(({ folder }) => matches(folder)).map((cost) => rowOf(cost, editor?.choices.topFolderName))}
      />
    </Section>
  );
}

function rowOf(cost: FolderCost, topName = t`Top folder`): Cell[] {
  const { folder, host, hostLabel, added, budget, complete } = cost;
  const link = (
    <Link onClick={() => send({ type: 'start-in', folder, host })}>{folder === '.' ? topName : folder}</Link>
  );
  const figure = (
    <>
      {added > budget && (
        <>
          <Icon name="warning" /> <span class="visually-hidden">{t`over budget`}</span>
        </>
      )}
      {roughly(cost) + exact(added) + (complete ? '' : '+')}
    </>
  );
  return [{ value: folder, shown: link }, hostLabel, { value: added, shown: figure }, budget];
}
