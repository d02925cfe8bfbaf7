import { render } from 'preact';
import type { PanelState } from '../src/engine/panel-messages';
import { App } from './app';
import { embeddedState, isInEditor } from './editor';
import './styles/index.css';

const root = document.getElementById('app')!;
const draw = (state: PanelState): void => render(<App state={state} />, root);

document.body.classList.toggle('saved', !isInEditor);
if (!embeddedState) window.addEventListener('message', (event: MessageEvent<PanelState>) => draw(event.data));
draw(JSON.parse(embeddedState ?? '{}') as PanelState);
