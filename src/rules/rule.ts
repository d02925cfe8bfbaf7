import type { Scan } from '../budget/scan';
import type { FixRequest, Workspace } from '../fixes/fix';
import { tryPlan } from '../fixes/plan';
import type { Source } from '../hosts/setup';
import type { Policy, Severity } from './policy';

export type Rule = (scan: Scan, workspace: Workspace, policy: Policy) => Finding[];

export type { Severity };

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  source: Source;
  /** The other places that it is about. Its fixes are offered there too. */
  related?: Source[];
  /** True when it is about the workspace as a whole, so that it belongs in the panel and not on a line of a file. */
  isGeneral?: boolean;
  subjects: string[];
  fixes: Offer[];
}

export interface Offer extends FixRequest {
  title: string;
  saves: number | null;
}

/** The fix with its real saving, or nothing if it would refuse. */
export function offer(workspace: Workspace, request: FixRequest, title?: string): Offer[] {
  const plan = tryPlan(workspace, request);
  return plan ? [{ ...request, title: title ?? plan.title, saves: plan.effect.saves }] : [];
}
