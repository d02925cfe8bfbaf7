// Imported first, so that no text is made before the editor's language is known. The engine and the panel use the same `t`.
import { config } from '@vscode/l10n';
import * as vscode from 'vscode';

if (vscode.l10n.bundle) config({ contents: vscode.l10n.bundle });
