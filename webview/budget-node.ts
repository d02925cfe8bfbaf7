import type { Category } from './categories';

/** A row of a bucket, or a tile of the treemap. */
export interface BudgetNode {
  key: string;
  label: string;
  /** A few muted words after the label. */
  aside?: string;
  icon: string;
  category: Category;
  /** Text stands for an amount that is not known. */
  tokens: number | string;
  /** The least part of the treemap that it is given. */
  leastShare?: number;
  why?: string;
  source?: { file: string; line: number };
  action?: { icon: string; label: string; run(): void };
  children?: BudgetNode[];
}

export function sizeOf({ tokens }: Pick<BudgetNode, 'tokens'>): number {
  return typeof tokens === 'number' ? tokens : 0;
}

export function sizeOfAll(nodes: readonly BudgetNode[]): number {
  return nodes.reduce((total, node) => total + sizeOf(node), 0);
}
