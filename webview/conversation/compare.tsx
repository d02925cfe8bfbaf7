import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { GroupResult, Pair } from '../../src/engine/conversations/conversation-report';
import { reuseWarning, verdictLabel, verdictRule } from '../../src/engine/conversations/conversation-wording';
import { spaced } from '../../src/engine/report/wording';
import { Button, Dropdown, Link, TextField } from '../controls';
import { Notice } from '../notices';
import type { AskingProps } from '../props';
import { type Cell, Section, Table } from '../table';
import { startOf, titleOf } from './naming';
import { usageCell } from './usage-cell';

export function Compare({
  answers: { pairs: result, unusablePairs, conversations: list },
  question: { pairs },
  ask,
  choices,
}: AskingProps & { choices: { value: string; label: string }[] }): VNode {
  const [before, setBefore] = useState(choices[1]?.value ?? '');
  const [after, setAfter] = useState(choices[0]?.value ?? '');
  const [group, setGroup] = useState('');
  const nameOf = (id: string): ComponentChildren => {
    const conversation = list?.conversations.find((each) => each.id === id);
    if (!conversation) return t`A deleted conversation`;
    // Two runs of one task often begin with the same words.
    return [titleOf(conversation), ' ', conversation.title && <span class="muted">{startOf(conversation)}</span>];
  };
  const warningFor = (pair: Pair): string | undefined => {
    const unusable = unusablePairs?.find((other) => other.before === pair.before && other.after === pair.after);
    if (unusable) return t`Left out. ${unusable.reason}`;
    const costsMore = result?.costlier.some((run) => run.before.id === pair.before && run.after.id === pair.after);
    return costsMore ? t`cost more` : undefined;
  };
  const isListed = pairs.some((pair) => pair.before === before && pair.after === after);
  return (
    <Section title={t`Compare two ways of working`}>
      <p class="muted">
        {spaced(t`Pair conversations that did the same task, such as directly and then with a subagent.`) +
          verdictRule()}
      </p>
      <div class="fields">
        <div>
          {t`Before`} <Dropdown label={t`Before`} value={before} options={choices} onChange={setBefore} />
        </div>
        <div>
          {t`After`} <Dropdown label={t`After`} value={after} options={choices} onChange={setAfter} />
        </div>
        <TextField label={t`Kind of task`} value={group} onInput={setGroup} />
        <Button
          disabled={before === after || isListed}
          onClick={() => ask({ pairs: [...pairs, { before, after, group: group.trim() || undefined }] })}
        >
          {t`Add pair`}
        </Button>
      </div>
      <ul class="pairs">
        {pairs.map((pair) => (
          <li>
            <div>
              <div>{nameOf(pair.before)}</div>
              <div>
                → {nameOf(pair.after)} {pair.group && <span class="badge">{pair.group}</span>}
              </div>
              {warningFor(pair) && <Notice icon="warning">{warningFor(pair)}</Notice>}
            </div>
            <Link onClick={() => ask({ pairs: pairs.filter((other) => other !== pair) })}>{t`Remove`}</Link>
          </li>
        ))}
      </ul>
      {result && result.reused.length > 0 && <Notice icon="warning">{reuseWarning()}</Notice>}
      {result && pairs.length > 0 && (
        <Table
          label={t`Mean growth of the main context`}
          header={[
            t`Group`,
            t`Verdict`,
            t`Saving`,
            t`Runs`,
            t`Main context before`,
            t`After`,
            t`Cost more`,
            t`Whole chain before`,
            t`After`,
          ]}
          rows={result.groups.length > 1 ? result.groups.map(cellsOf) : []}
          total={cellsOf(result.all)}
        />
      )}
    </Section>
  );
}

function cellsOf({
  group,
  runs,
  before,
  after,
  saving,
  costlier,
  chainBefore,
  chainAfter,
  verdict,
}: GroupResult): Cell[] {
  return [
    group,
    verdictLabel(verdict),
    { value: saving, shown: `${saving.toFixed(1)}%` },
    runs,
    before,
    after,
    costlier,
    usageCell(chainBefore),
    usageCell(chainAfter),
  ];
}
