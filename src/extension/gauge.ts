import path from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { FileCost, ReportConversation, Summary } from '../engine/report/report';
import {
  compact,
  counted,
  exact,
  ownResident,
  paragraphOf,
  percent,
  reasonsToVerify,
  roughly,
  signed,
  unknownServers,
} from '../engine/report/wording';
import { activeFile } from './active-file';
import { latestOnly } from './latest-only';
import type { Model } from './model';
import { asMarkdown, inert } from './text';

const ACTIVE_MS = 5 * 60_000;

/**
 * The status-bar item: the budget, with the cost of the file being edited or else the window of an active conversation.
 */
export class Gauge implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'contextBudget.gauge',
    vscode.StatusBarAlignment.Right,
    100,
  );
  private readonly subscriptions: vscode.Disposable[];
  private unsavedChange?: number;
  private fileCost?: FileCost;

  constructor(private readonly model: Model) {
    this.item.name = 'Context Budget';
    this.item.command = 'contextBudget.openPanel';
    const update = latestOnly(() => this.update());
    const updateUnsavedChange = latestOnly(() => this.updateUnsavedChange());
    // A conversation stops being active without any event.
    const clock = setInterval(update, ACTIVE_MS / 5);
    this.subscriptions = [this.item, { dispose: () => clearInterval(clock) }, model.onEdit(update)];
    // The engine cannot be asked for the file's cost while it is busy, so the last one is drawn.
    this.subscriptions.push(model.onBusyChange(() => this.draw(this.fileCost)));
    for (const listener of [update, updateUnsavedChange])
      this.subscriptions.push(model.onChange(listener), vscode.window.onDidChangeActiveTextEditor(listener));
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async update(): Promise<void> {
    this.fileCost = await this.costOf(activeFile());
    this.draw(this.fileCost);
  }

  /** What saving does to the whole request takes a whole scan, so it follows the findings and not each key. */
  private async updateUnsavedChange(): Promise<void> {
    const file = activeFile();
    const cost = await this.costOf(file);
    const change =
      file && cost && (await this.model.engine?.unsavedChange(file.fsPath, cost.session).catch(() => undefined));
    if (change === this.unsavedChange) return;
    this.unsavedChange = change;
    await this.update();
  }

  private async costOf(file: vscode.Uri | undefined): Promise<FileCost | undefined> {
    return file && this.model.engine?.fileCost(file.fsPath).catch(() => undefined);
  }

  private draw(cost: FileCost | undefined): void {
    const { message, overview } = this.model;
    if (message) this.drawFailure(message);
    else if (overview) this.drawBudget(overview.summary, cost);
    else this.item.hide();
  }

  private drawFailure(message: string): void {
    const { item } = this;
    item.text = '$(error) Context Budget';
    item.tooltip = message;
    item.accessibilityInformation = { label: message };
    item.backgroundColor = undefined;
    item.show();
  }

  private drawBudget(summary: Summary, cost: FileCost | undefined): void {
    const { item } = this;
    const own = ownResident(summary);
    const isOver = own > summary.budget;
    const total = `${roughly(summary)}${compact(own)}${summary.complete ? '' : '+'} / ${compact(summary.budget)}`;
    const aside = cost ? fileText(cost) : liveText(summary);
    const folder = summary.folder && inert(path.posix.basename(summary.folder));
    const text = [folder, total, aside].filter(Boolean).join(' · ');
    const restingIcon = isOver ? 'warning' : 'dashboard';
    const isBusy = this.model.measuring.length > 0 || this.model.busy.isOn;
    item.text = `$(${isBusy ? 'loading~spin' : restingIcon}) ${text}`;
    item.backgroundColor = isOver ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.accessibilityInformation = {
      label: [
        `Context Budget: ${text}`,
        ...(isOver ? [t`over budget`] : []),
        ...(summary.complete ? [] : [t`incomplete`]),
      ].join(', '),
    };
    item.tooltip = tooltipOf(summary, cost, this.unsavedChange);
    item.show();
  }
}

function liveText(summary: Summary): string | undefined {
  const live = liveWindow(summary);
  if (!live) return undefined;
  const tokens = roughly({ estimated: live.isEstimated }) + compact(live.tokens);
  return t`live ${tokens} of ${compact(live.window)}`;
}

function liveWindow({ conversation }: Summary): ReportConversation['live'] {
  return conversation && Date.now() - conversation.updatedAt < ACTIVE_MS ? conversation.live : undefined;
}

function fileText({ resident, onDemand, change, isOnceInstalled }: FileCost): string {
  const delta = (tokens: number): string => (tokens === 0 ? '' : ` (${signed(tokens)})`);
  if (isOnceInstalled)
    return t`once installed: ${exact(resident)} resident${delta(change.resident)}, ${exact(onDemand)} on demand${delta(change.onDemand)}`;
  return t`this file: ${exact(resident)} resident${delta(change.resident)}, ${exact(onDemand)} on demand${delta(change.onDemand)}`;
}

function tooltipOf(summary: Summary, cost: FileCost | undefined, unsavedChange = 0): vscode.MarkdownString {
  const { totals, window, budget } = summary;
  const tokens = (count: number): string => roughly(summary) + exact(count);
  const unknown = unknownServers(summary).length;
  const live = liveWindow(summary);
  const rows = [
    [t`Resident`, tokens(totals.resident), t`${percent(totals.resident, window)} of the window`],
    [t`On demand`, tokens(totals.onDemand), t`sent when asked for`],
    [
      t`Transient`,
      ...(totals.transient === null ? ['–', t`no transcript`] : [tokens(totals.transient), t`newest conversation`]),
    ],
  ];
  const paragraphs = [
    [
      `| ${t`Bucket`} | ${t`Tokens`} | |`,
      '|:--|--:|:--|',
      ...rows.map(([bucket, count, note]) => `| ${bucket} | ${count} | &nbsp; ${note} |`),
    ].join('\n'),
    t`Your files and servers add ${tokens(ownResident(summary))} resident tokens, against a budget of ${exact(budget)}.`,
    ...(live
      ? [
          live.isEstimated
            ? t`The active conversation was compacted or rewound, and is at an estimated ${exact(live.tokens)} tokens, ${percent(live.tokens, live.window)} of its window.`
            : t`The active conversation is at ${exact(live.tokens)} tokens, ${percent(live.tokens, live.window)} of its window, as its host reported.`,
        ]
      : []),
    ...(unknown > 0 ? [t`**Incomplete:** ${counted(unknown, 'server')} not counted.`] : []),
    ...reasonsToVerify(summary).map(asMarkdown),
  ];
  const tooltip = new vscode.MarkdownString(
    `**Context Budget** · ${asMarkdown(`${summary.hostLabel}, ${summary.model}`)}\n\n${paragraphs.join('\n\n')}\n`,
  );
  if (!cost) return tooltip;
  const change = unsavedChange === 0 ? [] : [t`Saving changes each request by ${signed(unsavedChange)}.`];
  const reason = cost.isOnceInstalled
    ? t`This skill once it is installed in ${cost.hostLabel}: ${cost.why}`
    : t`This file in ${cost.hostLabel}: ${cost.why}`;
  return tooltip.appendMarkdown('\n---\n\n').appendMarkdown(asMarkdown(paragraphOf([reason, ...change])));
}
