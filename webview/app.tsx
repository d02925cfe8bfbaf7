import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { PanelState, Question } from '../src/engine/editor/panel-messages';
import { caveatsOf, ownResident, paragraphOf } from '../src/engine/report/wording';
import { publishesNote } from '../src/engine/subject/wording';
import { Buckets } from './buckets';
import { BusyMark } from './busy';
import { Changes } from './changes';
import { Button, SPINNER, TextField } from './controls';
import { ConversationTab } from './conversation/conversation';
import { Cost } from './conversation/cost';
import { UseTab } from './conversation/use';
import { send } from './editor';
import { Findings, FirstStep, FixTools, Unused, Verdict } from './findings';
import { FitForm } from './fit';
import { Folders } from './folders';
import { Header } from './header';
import { Hosts } from './hosts';
import { useKept } from './kept';
import { Largest } from './largest';
import { Meters } from './meters';
import { Banner, Notice, Notices } from './notices';
import { PackageTab } from './package';
import { PreviewPage } from './preview';
import { Servers } from './servers';
import { isUnconfigured, NoReport, Unconfigured } from './states';
import { Tabs } from './tabs';
import { Treemap } from './treemap/treemap';
import { VerificationPage } from './verification';
import { tabsOf } from './views';

const FINDINGS_UNDER_BUCKETS = 3;
const VIEWS_OF_ITEMS = ['budget', 'largest', 'treemap'];

export function App({ state }: { state: PanelState }): VNode {
  const [keptPairs, keepPairs] = useKept<Question['pairs']>('pairs', []);
  const [question, setQuestion] = useState<Question>({
    tab: 'budget',
    conversation: 'newest',
    pairs: keptPairs,
    fixes: [],
    toolsOff: [],
  });
  useEffect(() => keepPairs(question.pairs), [question.pairs]);
  const [filter, setFilter] = useState('');
  const lastFocused = useRef<HTMLElement>();
  // A ticked tool that has left the report has been switched off, or belongs to another host.
  const toolsOff = question.toolsOff.filter((key) =>
    state.report?.items.some(({ server, name }) => `${server}/${name}` === key),
  );
  useEffect(
    () =>
      toolsOff.length < question.toolsOff.length
        ? setQuestion({ ...question, toolsOff })
        : send({ type: 'ask', question }),
    [question, toolsOff.length],
  );
  const { report, editor, preview, isPlanning = false, wantedTab, verification, answers = {} } = state;
  useEffect(() => wantedTab && setQuestion((last) => ({ ...last, tab: wantedTab.id })), [wantedTab?.count]);
  const asking = { answers, question, ask: (changes: Partial<Question>) => setQuestion({ ...question, ...changes }) };
  const setTab = (id: string): void => asking.ask({ tab: id });
  if (!report) return <NoReport {...state} />;
  const view = { report, editor, filter };
  const tabs = tabsOf(view);
  // A view can go away while it is shown, as Folders does with the last folder's config.
  const outer = tabs.find(({ views }) => views.some(({ id }) => id === question.tab)) ?? tabs[0]!;
  const tab = outer.views.find(({ id }) => id === question.tab)?.id ?? outer.id;
  const hasViews = outer.views.length > 1;
  const shown = VIEWS_OF_ITEMS.includes(tab) && isUnconfigured(report) ? 'unconfigured' : tab;
  return (
    <>
      <BusyMark />
      {preview && <PreviewPage preview={preview} isPlanning={isPlanning} opener={lastFocused.current} />}
      {verification && !preview && <VerificationPage verification={verification} />}
      <main
        hidden={preview !== undefined || verification !== undefined}
        onFocusIn={({ target }) => (lastFocused.current = target as HTMLElement)}
      >
        <Header report={report} editor={editor} saved={state.saved} />
        {!report.capture && !isUnconfigured(report) && <Verdict report={report} />}
        <Meters report={report} />
        <Notices
          report={report}
          editor={editor}
          showServers={tab === 'servers' ? undefined : () => setTab('servers')}
        />
        {isPlanning && !preview && (
          <div class="planning" role="status">
            <Notice icon={SPINNER}>{t`Working out the fix…`}</Notice>
          </div>
        )}
        <div class="toolbar">
          <Tabs kind="tab" label={t`Tabs`} tabs={tabs} current={outer.id} onSelect={setTab} />
          <TextField label={t`Filter`} value={filter} onInput={setFilter} />
        </div>
        {hasViews && <Tabs kind="view" label={t`Views`} tabs={outer.views} current={tab} onSelect={setTab} />}
        <div role="tabpanel" id="tab-panel" aria-labelledby={`${hasViews ? 'view' : 'tab'}-${tab}`}>
          {tab === 'budget' && editor && report.publishes && (
            <Banner
              icon="package"
              action={<Button onClick={() => setTab('package')}>{t`See what installing costs`}</Button>}
            >
              {publishesNote(report.publishes)}
            </Banner>
          )}
          {shown === 'unconfigured' && <Unconfigured {...view} showHosts={() => setTab('hosts')} />}
          {shown === 'budget' && editor && <FirstStep report={report} />}
          {tab === 'budget' && (shown === 'budget' || ownResident(report) > 0) && <Buckets {...view} />}
          {shown === 'budget' && <Findings {...view} most={FINDINGS_UNDER_BUCKETS} showAll={() => setTab('fixes')} />}
          {shown === 'package' && (
            <PackageTab costs={report.package ?? answers.package} host={report.host} filter={filter} />
          )}
          {shown === 'folders' && <Folders {...view} folders={report.folders ?? answers.folders} />}
          {shown === 'largest' && <Largest {...view} />}
          {shown === 'treemap' && <Treemap {...view} />}
          {shown === 'fixes' && editor && <FitForm report={report} id={editor.choices.menu.forms.target} />}
          {shown === 'fixes' && <Findings {...view} />}
          {shown === 'fixes' && editor && <Unused report={report} answers={answers} />}
          {shown === 'fixes' && editor && <FixTools choices={editor.choices} />}
          {shown === 'fixes' && editor && <Cost {...asking} report={report} />}
          {shown === 'changes' && editor && (
            <Changes list={editor.choices.changes} measured={answers.changes} filter={filter} />
          )}
          {shown === 'conversation' && <ConversationTab {...asking} editor={editor} filter={filter} />}
          {shown === 'use' && <UseTab {...view} use={answers.use} />}
          {shown === 'servers' && <Servers {...asking} {...view} />}
          {shown === 'hosts' && <Hosts {...view} comparison={answers.hosts} />}
        </div>
        <footer class="muted">
          {paragraphOf(caveatsOf(report).slice(report.checkedAgainst || report.capture ? 0 : 1))}
        </footer>
      </main>
    </>
  );
}
