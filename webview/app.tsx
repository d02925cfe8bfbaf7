import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PanelState, Question } from '../src/engine/panel-messages';
import { caveatsOf } from '../src/engine/wording';
import { Buckets } from './buckets';
import { Icon, TextField } from './controls';
import { ConversationTab } from './conversation/conversation';
import { Cost } from './conversation/cost';
import { UseTab } from './conversation/use';
import { send } from './editor';
import { Findings, FixTools } from './findings';
import { FitForm } from './fit';
import { Header } from './header';
import { Hosts } from './hosts';
import { Meters } from './meters';
import { Notices } from './notices';
import { PreviewPage } from './preview';
import { Servers } from './servers';
import { Tabs } from './tabs';

const FINDINGS_UNDER_BUCKETS = 3;

export function App({ state }: { state: PanelState }): VNode {
  const [question, setQuestion] = useState<Question>({ tab: 'budget', conversation: 'newest', pairs: [], fixes: [], toolsOff: [] });
  const [filter, setFilter] = useState('');
  // A ticked tool that has left the report has been switched off, or belongs to another host.
  const toolsOff = question.toolsOff.filter((key) => state.report?.items.some(({ server, name }) => `${server}/${name}` === key));
  useEffect(() => (toolsOff.length < question.toolsOff.length ? setQuestion({ ...question, toolsOff }) : send({ type: 'ask', question })), [question, toolsOff.length]);
  const { report, editor, preview, message, answers = {} } = state;
  const { tab } = question;
  const asking = { answers, question, ask: (changes: Partial<Question>) => setQuestion({ ...question, ...changes }) };
  const setTab = (id: string): void => asking.ask({ tab: id });
  if (!report) {
    return (
      <main class="empty" role="status">
        {!message && <Icon name="loading codicon-modifier-spin" />} {message ?? 'Reading the workspace…'}
      </main>
    );
  }
  const tabs = [
    { id: 'budget', label: 'Budget' },
    { id: 'fixes', label: report.capture ? 'Findings' : 'Fixes', count: report.findings.length },
    { id: 'servers', label: 'Servers', count: report.servers.length },
    ...(report.capture ? [] : [{ id: 'conversation', label: 'Conversation' }, { id: 'use', label: 'Use' }, { id: 'hosts', label: 'Hosts' }]),
  ];
  return (
    <>
      {preview && <PreviewPage preview={preview} />}
      <main hidden={preview !== undefined}>
        <Header report={report} editor={editor} />
        <Meters report={report} />
        <Notices report={report} editor={editor} showServers={() => setTab('servers')} />
        <div class="toolbar">
          <Tabs tabs={tabs} current={tab} onSelect={setTab} />
          <TextField label="Filter" value={filter} onInput={setFilter} />
        </div>
        <div role="tabpanel" id="tab-panel" aria-labelledby={`tab-${tab}`}>
          {tab === 'budget' && <Buckets report={report} editor={editor} filter={filter} />}
          {tab === 'budget' && <Findings report={report} filter={filter} most={FINDINGS_UNDER_BUCKETS} showAll={() => setTab('fixes')} />}
          {tab === 'fixes' && editor && <FitForm report={report} />}
          {tab === 'fixes' && <Findings report={report} filter={filter} />}
          {tab === 'fixes' && editor && <FixTools choices={editor.choices} />}
          {tab === 'fixes' && editor && <Cost {...asking} report={report} />}
          {tab === 'conversation' && <ConversationTab {...asking} filter={filter} />}
          {tab === 'use' && <UseTab report={report} use={answers.use} filter={filter} />}
          {tab === 'servers' && <Servers {...asking} report={report} editor={editor} filter={filter} />}
          {tab === 'hosts' && <Hosts report={report} comparison={answers.hosts} filter={filter} />}
        </div>
        <footer class="muted">{caveatsOf(report).slice(report.checkedAgainst || report.capture ? 0 : 1).join(' ')}</footer>
      </main>
    </>
  );
}
