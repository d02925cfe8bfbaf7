import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { Use, UseRow } from '../../src/engine/conversations/conversation-report';
import { useLabel, useSummary } from '../../src/engine/conversations/conversation-wording';
import type { Report } from '../../src/engine/report/report';
import { roughly } from '../../src/engine/report/wording';
import { Icon, SPINNER } from '../controls';
import { matcher } from '../filter';
import { Notice } from '../notices';
import { type Cell, Section, Table } from '../table';

export function UseTab({ report, use, filter }: { report: Report; use?: Use; filter: string }): VNode {
  if (!use) return <Notice icon={SPINNER}>{t`Reading this workspace’s transcripts…`}</Notice>;
  const matches = matcher(filter);
  // What costs most for each call comes first.
  const matching = [...use.rows, ...use.others]
    .filter(({ name, server }) => matches(name, server))
    .sort((a, b) => b.resident / (b.calls || 0.01) - a.resident / (a.calls || 0.01));
  const sectionOf = (kind: UseRow['kind'], title: string): VNode | false => {
    const own = matching.filter((row) => row.kind === kind);
    const first = own[0]?.verdict;
    if (!first) return false;
    // A note that holds for every row is said once.
    const isShared = own.length > 1 && first !== 'used' && own.every(({ verdict }) => verdict === first);
    const rows = own.map(({ server, name, resident, calls, verdict }): Cell[] => {
      const value = server ? `${server}: ${name}` : name;
      return [{ value, shown: [value, ' ', !isShared && <Note verdict={verdict} />] }, resident, calls];
    });
    return (
      <Section title={title}>
        {isShared && (
          <p>
            <Note verdict={first} isShared />
          </p>
        )}
        <Table label={title} header={[t`Name`, roughly(report) + t`Resident`, t`Calls`]} rows={rows} />
      </Section>
    );
  };
  return (
    <div class="use">
      <p>
        {report.hostLabel}: {useSummary(use)}
      </p>
      {use.notices.map((text) => (
        <Notice icon="warning">{text}</Notice>
      ))}
      {matching.length === 0 && (
        <p class="placeholder">
          {use.rows.length > 0 ? t`Nothing matches the filter.` : t`There is no measured server and no skill here.`}
        </p>
      )}
      {sectionOf('server', t`Servers`)}
      {sectionOf('plugin', t`Plugins`)}
      {sectionOf('subagent', t`Subagents`)}
      {sectionOf('skill', t`Skills`)}
      {sectionOf('tool', t`Tools`)}
      {sectionOf('built-in', t`${report.hostLabel} itself`)}
    </div>
  );
}

function Note({ verdict, isShared }: { verdict: UseRow['verdict']; isShared?: boolean }): VNode | null {
  const label = useLabel(verdict);
  if (label === '') return null;
  const text = isShared ? t`Each of these: ${label}` : label;
  return verdict === 'never-used' ? (
    <span class="use-note">
      <Icon name="warning" /> {text}
    </span>
  ) : (
    <span class="use-note muted">{text}</span>
  );
}
