import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import type { Measuring } from '../src/engine/editor/panel-messages';
import type { Preview } from '../src/engine/report/report';
import {
  caveatsOf,
  counted,
  exact,
  hostOfferText,
  paragraphOf,
  reasonsToVerify,
  roughly,
  spaced,
  unknownServers,
  unreadNote,
} from '../src/engine/report/wording';
import { Button, Icon, Link, SPINNER } from './controls';
import { runs, send } from './editor';
import type { ViewProps } from './props';
import { Prose } from './text';

const MOST_UNREAD = 3;

export function Notices({ report, editor, showServers }: ViewProps & { showServers?(): void }): VNode {
  const unknown = unknownServers(report);
  const failed = unknown.filter(({ state }) => state === 'failed');
  const { unread = [] } = report;
  const reasons = reasonsToVerify(report);
  const measuring = editor?.measuring.names.length ? editor.measuring : undefined;
  return (
    <div class="notices" role="status">
      {editor?.isTrusted === false && (
        <Banner icon="shield" action={<Button onClick={runs('trust')}>{t`Manage trust`}</Button>}>
          {t`Restricted Mode: no server is started, so none can be measured. Everything else works.`}
        </Banner>
      )}
      {editor?.offeredHost && <HostOffer kept={report.hostLabel} offered={editor.offeredHost.label} />}
      {editor?.choices.othersOver.map((other) => (
        <Notice icon="warning">
          {spaced(
            t`${other.hostLabel} is used here too, and there your set-up adds ${roughly(other) + exact(other.added)} tokens, against a budget of ${exact(other.budget)}.`,
          )}
          <Link onClick={() => send({ type: 'choose', host: other.host })}>{t`Show ${other.hostLabel}`}</Link>
        </Notice>
      ))}
      {measuring && <Progress {...measuring} />}
      {!measuring && unknown.length > 0 && (
        <Notice icon={failed.length > 0 ? 'error' : 'warning'}>
          {failed.length > 0 &&
            spaced(failed.length === 1 ? t`“${failed[0]!.name}” failed.` : t`${exact(failed.length)} servers failed.`)}
          {spaced(
            unknown.length === 1
              ? t`The total is incomplete: 1 server is not counted.`
              : t`The total is incomplete: ${exact(unknown.length)} servers are not counted.`,
          )}
          {showServers && <Link onClick={showServers}>{t`See why`}</Link>}
        </Notice>
      )}
      {unread.slice(0, MOST_UNREAD).map((own) => (
        <Notice icon="warning">{paragraphOf([t`The total is incomplete.`, unreadNote(own)])}</Notice>
      ))}
      {unread.length > MOST_UNREAD && (
        <Notice icon="warning">{t`The total also lacks ${counted(unread.length - MOST_UNREAD, 'more file')}.`}</Notice>
      )}
      {reasons.length > 0 && (
        <Notice icon={report.unmeasuredHooks?.length ? 'warning' : 'info'}>
          {spaced(paragraphOf(reasons))}
          {editor && <Link onClick={runs('verify')}>{t`Verify against the host`}</Link>}
        </Notice>
      )}
      {!report.checkedAgainst && !report.capture && <Notice icon="info">{caveatsOf(report)[0]}</Notice>}
    </div>
  );
}

function HostOffer({ kept, offered }: { kept: string; offered: string }): VNode {
  const answers = (isAccepted: boolean) => (): void => send({ type: 'answer-host-offer', isAccepted });
  const buttons = (
    <div class="actions">
      <Button onClick={answers(true)}>{t`Switch to ${offered}`}</Button>
      <Button onClick={answers(false)}>{t`Stay with ${kept}`}</Button>
    </div>
  );
  return (
    <Banner icon="arrow-swap" action={buttons}>
      {hostOfferText(kept, offered)}
    </Banner>
  );
}

function Progress({ names, done }: Measuring): VNode {
  const total = names.length + done;
  return (
    <Banner
      icon={SPINNER}
      action={<Button onClick={() => send({ type: 'cancel-measuring' })}>{t`Cancel measuring`}</Button>}
    >
      {names.length === 1 ? t`Measuring “${names[0]!}”…` : t`Measuring ${exact(names.length)} servers…`}{' '}
      {total > 1 && <span class="muted">{t`${done} of ${total} done`}</span>}
      {total > 1 && <progress aria-label={t`Servers measured`} max={total} value={done} />}
    </Banner>
  );
}

export function Notice({ icon, children }: { icon: string; children: ComponentChildren }): VNode {
  return (
    <p class="notice">
      <Icon name={icon} />
      <span>{children}</span>
    </p>
  );
}

export function Notes({ notes }: { notes: Preview['notes'] }): VNode {
  return (
    <div class="notices">
      {notes.map(({ kind, text }) => (
        <Notice icon={kind}>
          <Prose text={text} />
        </Notice>
      ))}
    </div>
  );
}

/** A notice that asks for something. */
export function Banner({
  icon,
  action,
  children,
}: {
  icon: string;
  action: VNode;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="banner">
      <Notice icon={icon}>{children}</Notice>
      {action}
    </div>
  );
}
