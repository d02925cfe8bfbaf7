import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { ConversationDetail } from '../../src/engine/conversations/conversation-report';
import {
  conversationNotes,
  describedTimeline,
  ledgerSummary,
  tokensUsed,
  usageFigure,
} from '../../src/engine/conversations/conversation-wording';
import { counted, roughly } from '../../src/engine/report/wording';
import { Dropdown, SPINNER, Link } from '../controls';
import { hasEditor, runs } from '../editor';
import { matcher } from '../filter';
import { Notice } from '../notices';
import type { AskingProps, ViewProps } from '../props';
import { Blank } from '../states';
import { Section, Table } from '../table';
import { Chart } from './chart';
import { Compare } from './compare';
import { labelOf, startOf, titleOf } from './naming';
import { usageCell } from './usage-cell';

export function ConversationTab(props: AskingProps & Pick<ViewProps, 'editor'> & { filter: string }): VNode {
  const { answers, question, ask, editor, filter } = props;
  const { conversations: list, conversation } = answers;
  if (!list) return <Notice icon={SPINNER}>{t`Reading this workspace’s transcripts…`}</Notice>;
  const offersShaping = editor?.choices.canShapeResults === true && editor.choices.session.host === conversation?.host;
  const choices = list.conversations.map((each) => ({ value: each.id, label: labelOf(each) }));
  return (
    <>
      {list.notices.map((text) => (
        <Notice icon="warning">{text}</Notice>
      ))}
      {choices.length === 0 && (
        <Blank
          icon="comment-discussion"
          title={t`No transcript yet`}
          text={t`Start a conversation with your agent in this workspace, and it appears here as it grows. Nothing leaves this machine.`}
        />
      )}
      {choices.length > 0 && hasEditor && (
        <div class="picker">
          <Dropdown
            label={t`Conversation`}
            value={question.conversation}
            options={[{ value: 'newest', label: t`Follow the newest conversation` }, ...choices]}
            onChange={(id) => ask({ conversation: id })}
          />
        </div>
      )}
      {conversation && <Detail conversation={conversation} filter={filter} offersShaping={offersShaping} />}
      {choices.length > 1 && hasEditor && <Compare {...props} choices={choices} />}
    </>
  );
}

function Detail({
  conversation,
  filter,
  offersShaping,
}: {
  conversation: ConversationDetail;
  filter: string;
  offersShaping: boolean;
}): VNode {
  const { hostLabel, model, requests, inputTokens, outputTokens, skippedLines, timeline, ledger, advice, loaded } =
    conversation;
  const mark = roughly(conversation);
  const matches = matcher(filter);
  const results = conversation.largestResults.filter(({ tool, server }) => matches(tool, server));
  const loadedOf = (label: string, names: string[]): VNode => (
    <p>
      {label}: {names.filter((name) => matches(name)).join(', ') || <span class="muted">{t`none`}</span>}
    </p>
  );
  return (
    <>
      <h2 class="conversation-title">{titleOf(conversation)}</h2>
      <p class="muted">
        {[
          hostLabel,
          model,
          conversation.title && startOf(conversation),
          requests !== null && counted(requests, 'request'),
          conversation.subagents > 0 && counted(conversation.subagents, 'subagent'),
          requests !== null &&
            t`${usageFigure(inputTokens, conversation)} input and ${usageFigure(outputTokens, conversation)} output tokens in all`,
          skippedLines > 0 && t`${counted(skippedLines, 'damaged line')} skipped`,
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>
      {conversationNotes(conversation).map((note) => (
        <p class="muted">{note}</p>
      ))}
      {(timeline.length > 0 || requests === 0) && (
        <Chart key={conversation.id} timeline={describedTimeline(conversation)} mark={mark} />
      )}
      {advice.length > 0 && (
        <Section title={t`Advice`}>
          <div class="notices">
            {advice.map(({ kind, message, evidence }) => (
              <Notice icon="lightbulb">
                {message}{' '}
                {offersShaping && kind === 'large-results' && (
                  <Link onClick={runs('shapeResults')}>{t`Shorten large results…`}</Link>
                )}{' '}
                <span class="evidence muted">{evidence}</span>
              </Notice>
            ))}
          </div>
        </Section>
      )}
      {ledger.length > 0 && (
        <Section title={t`Subagents`}>
          <p>{ledgerSummary(conversation)}</p>
          <Table
            label={t`Subagent ledger`}
            header={[
              t`Subagent`,
              t`Main context saved (estimate)`,
              t`Burned`,
              t`Requests`,
              mark + t`Went in`,
              mark + t`Came back`,
            ]}
            rows={ledger.map((row) => [
              { value: row.name, shown: [row.name, row.description && <small>{row.description}</small>] },
              row.mainContextSaved,
              usageCell(tokensUsed(row), row),
              usageCell(row.requests, row),
              row.promptTokens,
              row.reportTokens,
            ])}
          />
        </Section>
      )}
      {results.length > 0 && (
        <Section title={t`Largest tool results`}>
          <Table
            label={t`Largest tool results`}
            header={[t`Tool`, t`Request`, mark + t`Tokens`]}
            rows={results.map(({ tool, server, step, tokens }) => [server ? `${server}: ${tool}` : tool, step, tokens])}
          />
        </Section>
      )}
      <Section title={t`Loaded on demand`}>
        {loadedOf(t`Skills`, loaded.skills)}
        {loadedOf(t`Deferred tools`, loaded.tools)}
      </Section>
    </>
  );
}
