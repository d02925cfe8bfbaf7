import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Use, UseRow } from '../../src/engine/conversation-report';
import { useLabel, useSummary } from '../../src/engine/conversation-wording';
import type { Report } from '../../src/engine/report';
import { exact, roughly } from '../../src/engine/wording';
import { Icon, Link } from '../controls';
import { Notice } from '../notices';
import { Section, Table } from '../table';
import { matches } from '../text';

const ROWS_SHOWN = 12;
const TITLES: Record<UseRow['kind'], string> = { server: 'Servers', skill: 'Skills', tool: 'Tools' };

export function UseTab({ report, use, filter }: { report: Report; use?: Use; filter: string }): VNode {
  const [expanded, setExpanded] = useState<string[]>([]);
  if (!use) return <Notice icon="loading codicon-modifier-spin">Reading this workspace’s transcripts…</Notice>;
  const noteOf = ({ verdict }: UseRow): VNode => (
    <span class={verdict === 'never-used' ? undefined : 'muted'}>
      {verdict === 'never-used' && <Icon name="warning" />} {useLabel(verdict)}
    </span>
  );
  const sectionOf = (kind: UseRow['kind']): VNode | false => {
    // What costs most for each call comes first.
    const rows = use.rows.filter((row) => row.kind === kind && matches(filter, row.name, row.server)).sort((a, b) => b.resident / (b.calls || 0.01) - a.resident / (a.calls || 0.01));
    const shown = expanded.includes(kind) ? rows : rows.slice(0, ROWS_SHOWN);
    return (
      rows.length > 0 && (
        <Section title={TITLES[kind]}>
          <Table label={TITLES[kind]} header={['Name', `${roughly(report)}Resident`, 'Calls', 'Note']} rows={shown.map((row) => [row.server ? `${row.server}: ${row.name}` : row.name, row.resident, row.calls, noteOf(row)])} />
          {shown.length < rows.length && <Link onClick={() => setExpanded([...expanded, kind])}>Show {exact(rows.length - shown.length)} more</Link>}
        </Section>
      )
    );
  };
  return (
    <div class="use">
      <p>
        {report.hostLabel}: {useSummary(use)}
      </p>
      {use.rows.length === 0 && <p class="placeholder">There is no measured server and no skill here.</p>}
      {(Object.keys(TITLES) as UseRow['kind'][]).map(sectionOf)}
    </div>
  );
}
