import { t } from '@vscode/l10n';
import { hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import { exact } from '../../src/engine/report/wording';
import { type BudgetNode, sizeOf, sizeOfAll } from '../budget-node';

/** In square pixels: about what a name and a figure need. */
const LABEL_AREA = 7000;
const MOST_TILES = 48;
const MOST_RUNS = 12;
/** Squares are laid out on a narrower map and stretched, since names run sideways. */
const STRETCH = 1.8;

export interface Size {
  width: number;
  height: number;
}

export interface Tile extends Size {
  node: BudgetNode;
  left: number;
  top: number;
}

/**
 * One level of tiles. The nodes come largest first.
 * One under `leastArea` pixels is enlarged, as far as a fifth of the map allows for all such.
 */
export function layOut(nodes: readonly BudgetNode[], size: Size, leastArea = 0, named = 0): Tile[] {
  const children = gathered(nodes, size, named);
  const total = sizeOfAll(children);
  const least = total * Math.min(leastArea / (size.width * size.height || 1), 1 / (5 * children.length));
  const root = hierarchy<Partial<BudgetNode>>({ children }, (node) =>
    node.key === undefined ? children : undefined,
  ).sum(({ tokens, leastShare = 0 }) =>
    typeof tokens === 'number' ? Math.max(tokens, least, ((total - tokens) * leastShare) / (1 - leastShare)) : 0,
  );
  const laidOut = treemap<Partial<BudgetNode>>()
    .tile(treemapSquarify.ratio(1))
    .size([size.width / STRETCH, size.height])(root);
  return (laidOut.children ?? []).map(({ x0, x1, y0, y1 }, index) => {
    const [left, right, top, bottom] = [x0 * STRETCH, x1 * STRETCH, y0, y1].map(Math.round) as [
      number,
      number,
      number,
      number,
    ];
    return { node: children[index]!, left, top, width: right - left, height: bottom - top };
  });
}

/**
 * What is too small for a label is gathered into runs, which zoom like any group.
 * That bounds the tiles and hides nothing. The first `named` nodes keep a tile of their own in any case.
 */
export function gathered(nodes: readonly BudgetNode[], { width, height }: Size, named = 0): BudgetNode[] {
  const total = sizeOfAll(nodes);
  const room = Math.max(3, Math.min(MOST_TILES, (width * height) / LABEL_AREA));
  if (nodes.length <= Math.max(room / 2, 3)) return [...nodes];
  const large = nodes.filter((node, index) => index < named || sizeOf(node) >= total / room);
  const runs: BudgetNode[][] = [];
  let filled = Infinity;
  for (const node of nodes.slice(large.length)) {
    if (filled >= total / Math.min(room, MOST_RUNS)) {
      runs.push([]);
      filled = 0;
    }
    runs.at(-1)!.push(node);
    filled += sizeOf(node);
  }
  return [...large, ...runs.map(nodeOfRun)];
}

export function isRun({ key }: BudgetNode): boolean {
  return key.startsWith('run:');
}

function nodeOfRun(run: BudgetNode[]): BudgetNode {
  const [first] = run as [BudgetNode];
  if (run.length === 1) return first;
  return {
    key: `run:${first.key}`,
    label: t`${exact(run.length)} items, from ${first.label}`,
    icon: 'ellipsis',
    category: first.category,
    tokens: sizeOfAll(run),
    children: run,
  };
}

/** The first tile along the edge that an arrow key points to. */
export function neighbour(tiles: readonly Tile[], from: Tile, key: string): Tile | undefined {
  const [along, length, across, breadth] =
    key === 'ArrowLeft' || key === 'ArrowRight'
      ? (['left', 'width', 'top', 'height'] as const)
      : (['top', 'height', 'left', 'width'] as const);
  const touches = (a: Tile, b: Tile): boolean => a[along] + a[length] === b[along];
  const shared = (tile: Tile): number =>
    Math.min(tile[across] + tile[breadth], from[across] + from[breadth]) - Math.max(tile[across], from[across]);
  const isForward = key === 'ArrowRight' || key === 'ArrowDown';
  return tiles
    .filter((tile) => (isForward ? touches(from, tile) : touches(tile, from)) && shared(tile) > 0)
    .sort((a, b) => a[across] - b[across])[0];
}
