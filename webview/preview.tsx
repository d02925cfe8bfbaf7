import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Preview } from '../src/engine/report/report';
import { counted, exact, hasEdits, isExtraOn, roughly, savingOf } from '../src/engine/report/wording';
import { Button, Checkbox, Link, SPINNER } from './controls';
import { send } from './editor';
import { FitSteps } from './fit';
import { Notes, Notice } from './notices';
import { RiskBadge } from './offers';

const FILES_SHOWN = 8;
const LINES_SHOWN_OPEN = 40;

export function PreviewPage({
  preview,
  isPlanning,
  opener,
}: {
  preview: Preview;
  isPlanning: boolean;
  opener?: HTMLElement;
}): VNode {
  const { token, title, risk, effects, notes, files, receipts, fit, extra, request } = preview;
  const [expandedFor, setExpandedFor] = useState<string>();
  const heading = useRef<HTMLHeadingElement>(null);
  useFocusReturn(opener);
  useEffect(() => {
    // The heading is sticky, so the focus alone would leave the page scrolled past the saving and the warnings.
    scrollTo(0, 0);
    heading.current?.focus();
  }, [title]);
  const shown = expandedFor === token ? files : files.slice(0, FILES_SHOWN);
  const close = (): void => send({ type: 'close-preview' });
  return (
    <main class="preview" onKeyDown={({ key }) => key === 'Escape' && close()}>
      <header>
        <h1 tabIndex={-1} ref={heading}>
          {title}
        </h1>
        {request.id !== 'revert' && <RiskBadge risk={risk} />}
        <div class="actions">
          <span role="status">{isPlanning && <Notice icon={SPINNER}>{t`Working out the fix…`}</Notice>}</span>
          <Button primary disabled={isPlanning || !hasEdits(preview)} onClick={() => send({ type: 'apply' })}>
            {t`Apply`}
          </Button>
          <Button onClick={close}>{t`Cancel`}</Button>
        </div>
      </header>
      <table class="effects">
        <caption class="visually-hidden">{t`Resident tokens on each host`}</caption>
        {effects.map((effect) => (
          <tr>
            <th scope="row">{effect.hostLabel}</th>
            <td>{t`${roughly(preview) + exact(effect.before)} → ${exact(effect.after)} resident`}</td>
            <td class={(effect.saves ?? 0) > 0 ? 'saving' : 'muted'}>{savingOf(effect, roughly(preview))}</td>
          </tr>
        ))}
      </table>
      {fit && <FitSteps fit={fit} request={request} notes={notes} isPlanning={isPlanning} mark={roughly(preview)} />}
      {extra && <ExtraChoice extra={extra} request={request} />}
      <Notes notes={notes.filter(({ step }) => step === undefined)} />
      <h2>
        {counted(files.length, 'file')}{' '}
        <span class="muted">{t`Nothing changes until you apply it, and you can undo it afterwards.`}</span>
      </h2>
      {shown.map((file, index) => (
        <FileDiff key={token + file.file} {...file} isFirst={index === 0} />
      ))}
      {shown.length < files.length && (
        <Link
          onClick={() => setExpandedFor(token)}
        >{t`Show ${counted(files.length - shown.length, 'more file')}`}</Link>
      )}
      {receipts.length > 0 && <p class="muted">{t`Receipts: ${receipts.join(t`, `)}`}</p>}
    </main>
  );
}

/** The keyboard carries on from the button that opened the preview, or from the tabs if that has gone. */
function useFocusReturn(opener: HTMLElement | undefined): void {
  const focus = (): unknown =>
    document.hasFocus() &&
    (opener?.isConnected ? opener : document.querySelector<HTMLElement>('[role=tab][aria-selected=true]'))?.focus();
  // The page behind is shown again only after the preview is taken away.
  useLayoutEffect(() => () => queueMicrotask(focus), []);
}

function FileDiff({ file, change, diff, isFirst }: Preview['files'][number] & { isFirst: boolean }): VNode {
  const lines = diff.split('\n');
  const classOf = (line: string): string =>
    line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : line.startsWith('@@') ? 'muted' : '';
  return (
    <details class="diff" open={isFirst || lines.length <= LINES_SHOWN_OPEN}>
      <summary>
        {file} <span class="muted">{{ created: t`created`, changed: t`changed`, deleted: t`deleted` }[change]}</span>
      </summary>
      <pre>
        {lines.map((line) => (
          <div class={classOf(line)}>{line}</div>
        ))}
      </pre>
    </details>
  );
}

function ExtraChoice({ extra, request }: { extra: NonNullable<Preview['extra']>; request: Preview['request'] }): VNode {
  const choose = (isOn: boolean): void => {
    const options = Object.fromEntries(Object.keys(extra.options).map((name) => [name, isOn]));
    send({ type: 'preview', request: { ...request, ...options } });
  };
  return (
    <p>
      <Checkbox label={extra.label} checked={isExtraOn(extra, request)} onChange={choose} />
    </p>
  );
}
