import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Choices, Offer, Report, ReportFinding } from '../src/engine/report';
import { firstOfEachRule, isHealthy, roughly, savingOf } from '../src/engine/wording';
import { Button, Icon, Link } from './controls';
import { hasEditor, send } from './editor';
import { Notice } from './notices';
import { matches, Prose, SourceLink } from './text';

const MOST_OF_ONE_RULE = 8;

export function Findings({ report, filter, most, showAll }: { report: Report; filter: string; most?: number; showAll?(): void }): VNode {
  const findings = report.findings.filter(({ message, rule, file }) => matches(filter, message, rule, file));
  const [isExpanded, setExpanded] = useState(false);
  const shown = firstOfEachRule(findings, isExpanded ? Infinity : most ? 2 : MOST_OF_ONE_RULE).shown.slice(0, most);
  return (
    <section class="findings" aria-label="Findings">
      {isHealthy(report) && <Notice icon={report.complete ? 'pass' : 'info'}>{report.complete ? 'There is nothing worth cutting.' : 'Nothing to fix so far. Measuring the servers may show more.'}</Notice>}
      {report.findings.length > 0 && findings.length === 0 && <p class="placeholder">No finding matches the filter.</p>}
      {shown.map((finding) => (
        <Finding finding={finding} mark={roughly(report)} />
      ))}
      {shown.length < findings.length && <Link onClick={showAll ?? (() => setExpanded(true))}>Show all {findings.length} findings</Link>}
    </section>
  );
}

function Finding({ finding, mark }: { finding: ReportFinding; mark: string }): VNode {
  const { severity, message, file, line, rule, fixes } = finding;
  const fixRow = (fix: Offer, index: number): VNode => (
    <li>
      <span class="label">{fix.title}</span>
      <span class={fix.saves ? 'saving' : 'muted'}>{savingOf(fix, mark)}</span>
      {hasEditor && (
        <Button primary={index === 0} label={`Preview fix: ${fix.title}`} onClick={() => send({ type: 'preview', request: fix })}>
          Preview fix
        </Button>
      )}
    </li>
  );
  return (
    <article class="finding">
      <span role="img" aria-label={severity}>
        <Icon name={severity} />
      </span>
      <div>
        <p>
          <Prose text={message} />
        </p>
        <p class="muted">
          <SourceLink file={file} line={line} /> · {rule}
        </p>
        {fixes.length > 0 && <ul class="offers">{fixes.map(fixRow)}</ul>}
      </div>
    </article>
  );
}

export function FixTools({ choices: { skills, canUndo } }: { choices: Choices }): VNode {
  const has = (state: string): boolean => skills.some((skill) => skill.state === state);
  return (
    <div class="actions">
      {has('convertible') && <Button onClick={() => send({ type: 'command', command: 'convertSkills' })}>Convert skills to pointers…</Button>}
      {has('hidden') && <Button onClick={() => send({ type: 'command', command: 'restoreSkills' })}>Restore skills…</Button>}
      {canUndo && <Button onClick={() => send({ type: 'command', command: 'undo' })}>Undo last fix</Button>}
    </div>
  );
}
