import { config, type l10nJsonFormat } from '@vscode/l10n';
import { options, render } from 'preact';
import type { BusyMessage, PanelState } from '../src/engine/editor/panel-messages';
import { App } from './app';
import { embeddedState, isInEditor } from './editor';
import './styles/index.css';
import { showControlCharacters } from './text';

const root = document.getElementById('app')!;
const draw = (state: PanelState): void => render(<App state={state} />, root);

config({ contents: JSON.parse(document.getElementById('bundle')?.textContent ?? '{}') as l10nJsonFormat });
options.vnode = showControlCharacters;
document.body.classList.toggle('saved', !isInEditor);
if (!embeddedState)
  window.addEventListener('message', ({ data }: MessageEvent<PanelState | BusyMessage>) => {
    if (!('busy' in data)) draw(data);
  });
const first = JSON.parse(embeddedState ?? '{}') as PanelState;
if (first.saved) document.title = `Context Budget: ${first.saved.name}`;
draw(first);
