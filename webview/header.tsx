import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import type { PanelState } from '../src/engine/editor/panel-messages';
import { counted, unknownServers } from '../src/engine/report/wording';
import { Button, Dropdown, IconButton } from './controls';
import { runs, send } from './editor';
import type { ViewProps } from './props';

export function Header({ report, editor, saved }: ViewProps & Pick<PanelState, 'saved'>): VNode {
  if (!editor) {
    const date = saved && new Date(saved.at).toLocaleString(undefined, { dateStyle: 'long', timeStyle: 'short' });
    return (
      <header>
        <h1>
          {saved ? `Context Budget: ${saved.name}` : 'Context Budget'}{' '}
          <span class="muted">{[report.hostLabel, report.model, date].filter(Boolean).join(' · ')}</span>
        </h1>
      </header>
    );
  }
  const { hosts, models, folders, session } = editor.choices;
  return (
    <header>
      <h1 class="visually-hidden">Context Budget</h1>
      <Dropdown
        label={t`Host`}
        value={report.host}
        options={hosts.map(({ id, label }) => ({ value: id, label }))}
        onChange={(host) => send({ type: 'choose', host })}
      />
      <Dropdown
        label={t`Model`}
        value={report.model}
        options={models.map((id) => ({ value: id, label: id }))}
        onChange={(model) => send({ type: 'choose', model })}
      />
      {folders.length > 0 && (
        <Dropdown
          label={t`Folder that the agent starts in`}
          value={session.folder}
          options={folders.map(({ path, name }) => ({ value: path, label: name }))}
          onChange={(folder) => send({ type: 'choose', folder })}
        />
      )}
      <span class="spacer" />
      <IconButton icon="verified" label={t`Verify against the host`} onClick={runs('verify')} />
      <MeasureButton report={report} editor={editor} />
    </header>
  );
}

function MeasureButton({ report, editor }: ViewProps): VNode | null {
  if (editor?.measuring.names.length || !report.servers.some(({ measurable }) => measurable)) return null;
  const open = unknownServers(report).filter(({ measurable }) => measurable).length;
  return (
    <Button primary={open > 0} disabled={!editor?.isTrusted} onClick={() => send({ type: 'measure' })}>
      {open > 0 ? t`Measure ${counted(open, 'server')}` : t`Measure again`}
    </Button>
  );
}
