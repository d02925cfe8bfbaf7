import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { hostOfferText } from '../engine/report/wording';
import type { Model } from './model';

/**
 * Says so when a change to the files makes them point to another host.
 * An offer that stands from the start is left to the panel, so that opening a window raises no notification.
 */
export function announceHostOffers(model: Model): vscode.Disposable {
  let last: { offered?: string } | undefined;
  return model.onChange(async () => {
    if (!model.overview) return;
    const { offeredHost, summary } = model.overview;
    const isNew = last !== undefined && last.offered !== offeredHost?.id;
    last = { offered: offeredHost?.id };
    if (!isNew || !offeredHost || model.isPanelVisible) return;
    const accept = t`Switch to ${offeredHost.label}`;
    const decline = t`Stay with ${summary.hostLabel}`;
    const answer = await vscode.window.showInformationMessage(
      hostOfferText(summary.hostLabel, offeredHost.label),
      accept,
      decline,
    );
    if (answer) await model.answerHostOffer(answer === accept);
  });
}
