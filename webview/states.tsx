import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import type { PanelState } from '../src/engine/editor/panel-messages';
import type { Report } from '../src/engine/report/report';
import { Button, Icon, SPINNER } from './controls';
import { runs, send } from './editor';
import type { ViewProps } from './props';

/** The whole panel while there is no budget to draw. */
export function NoReport({ hasNoFolder, failure }: PanelState): VNode {
  return (
    <main class="no-report">
      <h1 class="visually-hidden">Context Budget</h1>
      <div role="status">
        {hasNoFolder ? (
          <Blank
            icon="folder-opened"
            title={t`No folder is open`}
            text={t`Open a project to see what a coding agent sends for it before you type a word.`}
          >
            <Button primary onClick={runs('openFolder')}>{t`Open folder…`}</Button>
            <Button onClick={runs('inspectRequest')}>{t`Inspect a captured request…`}</Button>
          </Blank>
        ) : failure ? (
          <Blank icon="error" title={t`Something went wrong`} text={failure}>
            <Button primary onClick={runs('showLog')}>{t`Show log`}</Button>
            <Button onClick={() => send({ type: 'retry' })}>{t`Try again`}</Button>
          </Blank>
        ) : (
          <Blank
            icon={SPINNER}
            title={t`Reading the workspace…`}
            text={t`Counting instruction files, skills and tools. No server is started.`}
          />
        )}
      </div>
    </main>
  );
}

export function isUnconfigured({ host, items, servers, findings, conversation, capture, complete }: Report): boolean {
  return (
    complete &&
    !capture &&
    conversation?.host !== host &&
    servers.length + findings.length === 0 &&
    items.every(({ kind }) => kind === 'baseline' || kind === 'overhead' || kind === 'git-status')
  );
}

export function Unconfigured({ report, editor, showHosts }: ViewProps & { showHosts(): void }): VNode {
  const others =
    editor?.choices.hosts.filter(({ id, inUse }) => inUse && id !== report.host && id !== editor.offeredHost?.id) ?? [];
  return (
    <Blank
      icon="inbox"
      title={t`Nothing is set up for ${report.hostLabel} here`}
      text={t`It has no instruction file, skill or MCP server in this workspace. Add one, and its cost appears as you type.`}
    >
      {others.map(({ id, label }, index) => (
        <Button
          primary={index === 0}
          onClick={() => send({ type: 'choose', host: id })}
        >{t`Switch to ${label}`}</Button>
      ))}
      <Button onClick={showHosts}>{t`Compare hosts`}</Button>
    </Blank>
  );
}

export function Blank({
  icon,
  title,
  text,
  children,
}: {
  icon: string;
  title: string;
  text: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="blank">
      <Icon name={icon} />
      <h2>{title}</h2>
      <p class="muted">{text}</p>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}
