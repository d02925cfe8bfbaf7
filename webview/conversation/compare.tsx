import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { verdictRule, verdictLabel } from '../../src/engine/conversation-wording';
import { Button, Dropdown, Icon, Link, TextField } from '../controls';
import { Section, Table } from '../table';
import type { AskingProps } from './conversation';

export function Compare({ answers: { pairs: result }, question: { pairs }, ask, choices }: AskingProps & { choices: { value: string; label: string }[] }): VNode {
  const [before, setBefore] = useState(choices[1]?.value ?? '');
  const [after, setAfter] = useState(choices[0]?.value ?? '');
  const [group, setGroup] = useState('');
  const titleOf = (id: string): string => choices.find(({ value }) => value === id)?.label.split(' · ')[0] ?? id;
  const isListed = pairs.some((pair) => pair.before === before && pair.after === after);
  return (
    <Section title="Compare two ways of working">
      <p class="muted">Pair conversations that did the same task, such as directly and then with a subagent. {verdictRule()}</p>
      <div class="fields">
        <div>
          Before <Dropdown label="Before" value={before} options={choices} onChange={setBefore} />
        </div>
        <div>
          After <Dropdown label="After" value={after} options={choices} onChange={setAfter} />
        </div>
        <TextField label="Kind of task" value={group} onInput={setGroup} />
        <Button disabled={before === after || isListed} onClick={() => ask({ pairs: [...pairs, { before, after, group: group.trim() || undefined }] })}>
          Add pair
        </Button>
      </div>
      <ul class="pairs">
        {pairs.map((pair) => (
          <li>
            {titleOf(pair.before)} → {titleOf(pair.after)} <span class="muted">{pair.group}</span>{' '}
            {result?.costlier.some((run) => run.before.id === pair.before && run.after.id === pair.after) && (
              <span>
                <Icon name="warning" /> cost more{' '}
              </span>
            )}
            <Link onClick={() => ask({ pairs: pairs.filter((other) => other !== pair) })}>Remove</Link>
          </li>
        ))}
      </ul>
      {result && pairs.length > 0 && (
        <Table
          label="Mean growth of the main context"
          header={['Group', 'Runs', 'Main context before', 'After', 'Saving', 'Cost more', 'Whole chain before', 'After', 'Verdict']}
          rows={[...(result.groups.length > 1 ? result.groups : []), result.all].map((row) => [row.group, row.runs, row.before, row.after, `${row.saving.toFixed(1)}%`, row.costlier, row.chainBefore, row.chainAfter, verdictLabel(row.verdict)])}
        />
      )}
    </Section>
  );
}
