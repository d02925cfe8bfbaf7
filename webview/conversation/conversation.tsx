import type { VNode } from 'preact';
import type { ConversationDetail, ConversationSummary } from '../../src/engine/conversation-report';
import { ledgerSummary } from '../../src/engine/conversation-wording';
import type { Answers, Question } from '../../src/engine/panel-messages';
import { ago, counted, exact, roughly } from '../../src/engine/wording';
import { Dropdown } from '../controls';
import { hasEditor } from '../editor';
import { Notice } from '../notices';
import { Section, Table } from '../table';
import { matches } from '../text';
import { Chart } from './chart';
import { Compare } from './compare';

export interface AskingProps {
  answers: Answers;
  question: Question;
  ask(changes: Partial<Question>): void;
}

export function ConversationTab(props: AskingProps & { filter: string }): VNode {
  const { answers, question, ask, filter } = props;
  const { conversations: list, conversation } = answers;
  if (!list) return <Notice icon="loading codicon-modifier-spin">Reading this workspace’s transcripts…</Notice>;
  const choices = list.conversations.map((each) => ({ value: each.id, label: labelOf(each) }));
  return (
    <>
      {list.notices.map((text) => (
        <Notice icon="warning">{text}</Notice>
      ))}
      {choices.length === 0 && <p class="placeholder">No transcript yet. Start a conversation with your agent in this workspace, and it appears here as it grows. Nothing leaves this machine.</p>}
      {choices.length > 0 && hasEditor && (
        <div class="picker">
          <Dropdown label="Conversation" value={question.conversation} options={[{ value: 'newest', label: 'Follow the newest conversation' }, ...choices]} onChange={(id) => ask({ conversation: id })} />
        </div>
      )}
      {conversation && <Detail conversation={conversation} filter={filter} />}
      {choices.length > 1 && hasEditor && <Compare {...props} choices={choices} />}
    </>
  );
}

function labelOf({ title, id, hostLabel, updatedAt, requests }: ConversationSummary): string {
  return `${title ?? id} · ${hostLabel}, ${counted(requests, 'request')}, ${ago(updatedAt)}`;
}

function Detail({ conversation, filter }: { conversation: ConversationDetail; filter: string }): VNode {
  const { hostLabel, model, requests, inputTokens, outputTokens, skippedLines, timeline, ledger, advice, loaded } = conversation;
  const mark = roughly(conversation);
  const results = conversation.largestResults.filter(({ tool, server }) => matches(filter, tool, server ?? ''));
  const loadedOf = (label: string, names: string[]): VNode => (
    <p>
      {label}: {names.filter((name) => matches(filter, name)).join(', ') || <span class="muted">none</span>}
    </p>
  );
  return (
    <>
      <p class="muted">
        {[hostLabel, model, counted(requests, 'request')].filter(Boolean).join(' · ')} · {exact(inputTokens)} input and {exact(outputTokens)} output tokens in all
        {skippedLines > 0 && ` · ${counted(skippedLines, 'damaged line')} skipped`}
      </p>
      <Chart key={conversation.id} timeline={timeline} mark={mark} />
      {advice.length > 0 && (
        <Section title="Advice">
          <div class="notices">
            {advice.map(({ message, evidence }) => (
              <Notice icon="lightbulb">
                {message} <span class="evidence muted">{evidence}</span>
              </Notice>
            ))}
          </div>
        </Section>
      )}
      {ledger.length > 0 && (
        <Section title="Subagents">
          <p>{ledgerSummary(conversation)}</p>
          <Table
            label="Subagent ledger"
            header={['Subagent', `${mark}Went in`, 'Requests', 'Burned', `${mark}Came back`, 'Main context saved (estimate)']}
            rows={ledger.map((row) => [row.name, row.promptTokens, row.requests, row.inputTokens + row.outputTokens, row.reportTokens, row.mainContextSaved])}
          />
        </Section>
      )}
      {results.length > 0 && (
        <Section title="Largest tool results">
          <Table label="Largest tool results" header={['Tool', 'Server', 'Request', `${mark}Tokens`]} rows={results.map(({ tool, server, step, tokens }) => [tool, server ?? '–', step, tokens])} />
        </Section>
      )}
      <Section title="Loaded on demand">
        {loadedOf('Skills', loaded.skills)}
        {loadedOf('Deferred tools', loaded.tools)}
      </Section>
    </>
  );
}
