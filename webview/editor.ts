import type { PanelAction } from '../src/engine/panel-messages';

declare const acquireVsCodeApi: (() => { postMessage(action: PanelAction): void }) | undefined;

const api = typeof acquireVsCodeApi === 'undefined' ? undefined : acquireVsCodeApi();

/** False in a saved HTML report. */
export const hasEditor = api !== undefined;

export function send(action: PanelAction): void {
  api?.postMessage(action);
}
