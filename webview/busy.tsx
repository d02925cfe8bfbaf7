import { t } from '@vscode/l10n';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { BusyMessage, PanelState } from '../src/engine/editor/panel-messages';
import { Icon, SPINNER } from './controls';

/** Shown while the figures on screen are old. The styles fade them, so that nothing else is drawn again. */
export function BusyMark(): VNode | null {
  const [busy, setBusy] = useState<BusyMessage['busy']>('nothing');
  useEffect(() => {
    const listen = ({ data }: MessageEvent<BusyMessage | PanelState>): unknown => 'busy' in data && setBusy(data.busy);
    window.addEventListener('message', listen);
    return () => window.removeEventListener('message', listen);
  }, []);
  useEffect(() => {
    const old = { report: 'main', answers: '#tab-panel', nothing: undefined }[busy];
    const element = old === undefined ? null : document.querySelector(old);
    element?.setAttribute('aria-busy', 'true');
    return () => element?.removeAttribute('aria-busy');
  }, [busy]);
  if (busy === 'nothing') return null;
  return (
    <p class="busy">
      <Icon name={SPINNER} /> {t`Updating…`}
    </p>
  );
}
