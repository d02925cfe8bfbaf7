import { render } from 'preact';
import type { PanelState } from '../src/engine/panel-messages';
import { App } from './app';
import { send } from './editor';
import './styles/index.css';

const root = document.getElementById('app')!;
const draw = (state: PanelState): void => render(<App state={state} />, root);
const saved = document.getElementById('state')?.textContent;

if (saved) draw(JSON.parse(saved) as PanelState);
else {
  draw({});
  window.addEventListener('message', (event: MessageEvent<PanelState>) => draw(event.data));
  send({ type: 'ready' });
}
