import * as vscode from 'vscode';
import type { FileAnnotations, Severity } from '../engine/report';
import type { Model } from './model';
import { rangeOf } from './text';

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

export function showDiagnostics(model: Model): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('contextBudget');
  const update = (): void => {
    collection.clear();
    collection.set((model.snapshot?.annotations ?? []).map(({ file, findings }) => [vscode.Uri.file(file), findings.map(diagnosticOf)]));
  };
  return vscode.Disposable.from(collection, model.onChange(update));
}

export function diagnosticOf({ span, message, severity, rule, related }: FileAnnotations['findings'][number]): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(rangeOf(span), message, SEVERITIES[severity]);
  diagnostic.source = 'Context Budget';
  diagnostic.code = rule;
  diagnostic.relatedInformation = related.map(({ file, span: other }) => new vscode.DiagnosticRelatedInformation(new vscode.Location(vscode.Uri.file(file), rangeOf(other)), 'The other one'));
  return diagnostic;
}
