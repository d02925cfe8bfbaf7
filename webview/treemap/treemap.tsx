import { t } from '@vscode/l10n';
import type { CSSProperties, RefObject, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { compact, counted, percent, roughly, spaced } from '../../src/engine/report/wording';
import { type BudgetNode, sizeOf, sizeOfAll } from '../budget-node';
import { Checkbox, Icon, Link } from '../controls';
import { hasEditor, send } from '../editor';
import { bucketsOf } from '../nodes';
import type { ViewProps } from '../props';
import { Prose } from '../text';
import { gathered, isRun, layOut, neighbour, type Size, type Tile } from './layout';

/** In pixels, around the contents of a group. */
const HEADING = 26;
const MARGIN = 4;
/** In square pixels. A tile must be large enough to hit, and a bucket to read. */
const LEAST_TILE = 2500;
const LEAST_BUCKET = 50_000;
/** Resident matters most, and is often a sliver beside what waits on demand. */
const LEAST_RESIDENT_SHARE = 0.3;
/** A bucket shows this many of its largest parts, however little room it has. */
const NAMED_IN_BUCKET = 3;

export function Treemap({ report, editor, filter }: ViewProps & { filter: string }): VNode {
  // The host's own prompt would dwarf everything that the user can change.
  const [showsHost, setShowsHost] = useState(report.capture !== undefined);
  const [path, setPath] = useState<string[]>([]);
  const [currentKey, setCurrentKey] = useState<string>();
  const [pointedKey, setPointedKey] = useState<string>();
  const map = useRef<HTMLDivElement>(null);
  const wantsFocus = useRef(false);
  const size = useSize(map);
  const root = useMemo(() => rootOf({ report, editor, filter }, showsHost), [report, editor, filter, showsHost]);
  const trail = useMemo(() => trailTo(root, path, size), [root, path, size]);
  const level = trail.at(-1)!;
  const tiles = useMemo(
    () => layOut(level.children ?? [], size, level === root ? LEAST_BUCKET : LEAST_TILE),
    [level, size],
  );
  const current = tiles.find(({ node }) => node.key === currentKey) ?? tiles[0];
  const described = tiles.find(({ node }) => node.key === pointedKey)?.node;

  useLayoutEffect(() => {
    if (wantsFocus.current) map.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
    wantsFocus.current = false;
  });
  const goTo = (nodes: BudgetNode[], focused?: BudgetNode): void => {
    setPath(nodes.slice(1).map(({ key }) => key));
    setCurrentKey(focused?.key);
    wantsFocus.current = true;
  };
  const activate = (node: BudgetNode): void => {
    if (node.children) goTo([...trail, node]);
    else if (node.source) send({ type: 'open', ...node.source });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = event;
    if ((key === 'Escape' || key === 'Backspace') && trail.length > 1) goTo(trail.slice(0, -1), level);
    else if (current && /^(Arrow|Home$|End$)/.test(key))
      goTo(
        trail,
        (key === 'Home' ? tiles[0] : key === 'End' ? tiles.at(-1) : neighbour(tiles, current, key))?.node ??
          current.node,
      );
    else return;
    event.preventDefault();
  };
  const amountOf = (node: BudgetNode): string =>
    t`${roughly(report) + counted(sizeOf(node), 'token')}, ${percent(sizeOf(node), sizeOf(level))} of ${level.label}`;

  return (
    <div class="treemap">
      <div class="treemap-bar">
        <nav aria-label={t`Zoom level`}>
          {trail.map((node, depth) => (
            <>
              {depth > 0 && <Icon name="chevron-right" />}
              {node === level ? (
                <strong aria-current="location">{node.label}</strong>
              ) : (
                <Link onClick={() => goTo(trail.slice(0, depth + 1), trail[depth + 1])}>{node.label}</Link>
              )}
            </>
          ))}
          {tiles.length > 0 && <span class="muted">{roughly(report) + compact(sizeOf(level))}</span>}
        </nav>
        {Boolean(report.totals.baseline) && (
          <Checkbox
            label={t`Include the host’s own ${compact(report.totals.baseline ?? 0)}`}
            checked={showsHost}
            onChange={setShowsHost}
          />
        )}
      </div>
      <div
        class="map"
        role="group"
        aria-label={t`Treemap of ${level.label}`}
        ref={map}
        onKeyDown={onKeyDown}
        onMouseLeave={() => setPointedKey(undefined)}
      >
        {tiles.map((tile) => {
          const { node } = tile;
          const point = (): void => setPointedKey(node.key);
          return (
            <button
              type="button"
              key={node.key}
              {...boxOf(tile)}
              tabIndex={tile === current ? 0 : -1}
              data-does={node.children ? 'zoom' : node.source && hasEditor ? 'open' : undefined}
              onClick={() => activate(node)}
              onMouseEnter={point}
              onFocus={() => {
                point();
                setCurrentKey(node.key);
              }}
            >
              <span class="visually-hidden">{`${node.label}: ${amountOf(node)}`}</span>
              <Face {...tile} showsContents named={level === root ? NAMED_IN_BUCKET : 0} />
            </button>
          );
        })}
        {!level.children?.length && (
          <p class="placeholder">{filter ? t`Nothing matches the filter.` : t`Nothing has been counted yet.`}</p>
        )}
      </div>
      <p class="reading">
        {described ? (
          <>
            <strong>{described.label}</strong> {amountOf(described)}{' '}
            {described.why && (
              <span class="muted">
                <Prose text={described.why} />
              </span>
            )}
          </>
        ) : (
          <span class="muted">
            {spaced(
              hasEditor
                ? t`Click a group to zoom in, or an item to open its source. Escape zooms out.`
                : t`Click a group to zoom in. Escape zooms out.`,
            )}
            {t`Resident and the smallest tiles may be drawn larger than their share.`}
          </span>
        )}
      </p>
    </div>
  );
}

/** A tile's label, and if there is room, a look at what it holds. */
function Face({
  node,
  width,
  height,
  showsContents,
  named,
}: Tile & { showsContents?: boolean; named?: number }): VNode {
  const inner = { width: width - 2 * MARGIN, height: height - HEADING - MARGIN };
  const within =
    showsContents && node.children && inner.width >= 56 && inner.height >= 22
      ? layOut(node.children, inner, 0, named)
      : [];
  // A run gathers small items, so the smaller runs inside it have no names worth drawing.
  const contents = within[0] && isRun(within[0].node) ? [] : within;
  const shape =
    contents.length > 0 || height < 44
      ? 'one-line'
      : width < 64 && height > 80
        ? 'upright'
        : height > 64
          ? 'two-lines'
          : '';
  return (
    <>
      <span class={`face ${shape}`} aria-hidden="true" hidden={width < (shape === 'upright' ? 18 : 44) || height < 20}>
        <span class="name">
          {width > 110 && <Icon name={node.icon} />} {node.label}
        </span>
        {(shape !== 'one-line' || width > 110) && <span class="amount">{compact(sizeOf(node))}</span>}
      </span>
      {contents.map((tile) => (
        <span
          key={tile.node.key}
          aria-hidden="true"
          title={`${tile.node.label}: ${counted(sizeOf(tile.node), 'token')}`}
          {...boxOf({ ...tile, left: tile.left + MARGIN, top: tile.top + HEADING })}
        >
          <Face {...tile} />
        </span>
      ))}
    </>
  );
}

function boxOf({ node, left, top, width, height }: Tile): { class: string; style: CSSProperties } {
  return { class: `tile tone-${node.category}`, style: { left, top, width, height } };
}

function rootOf(view: ViewProps & { filter: string }, showsHost: boolean): BudgetNode {
  const withSize = (node: Omit<BudgetNode, 'tokens' | 'category'>, all: BudgetNode[]): BudgetNode => {
    const children = all.filter((child) => sizeOf(child) > 0);
    return { ...node, category: 'host', tokens: sizeOfAll(children), children };
  };
  const buckets = bucketsOf(view).map((bucket) =>
    withSize(
      { ...bucket, leastShare: bucket.key === 'resident' ? LEAST_RESIDENT_SHARE : 0 },
      bucket.children.filter(({ key }) => showsHost || !key.startsWith('baseline:')),
    ),
  );
  return withSize({ key: 'all', label: t`Everything`, icon: 'blank' }, buckets);
}

/** From the root to as much of the path as the filter and the latest report have left. */
function trailTo(node: BudgetNode, [key, ...rest]: string[], size: Size): BudgetNode[] {
  const next =
    key === undefined
      ? undefined
      : [...(node.children ?? []), ...gathered(node.children ?? [], size)].find((child) => child.key === key);
  if (next) return [node, ...trailTo(next, rest, size)];
  // A run of small items may have dissolved while the item that was zoomed into is still there.
  return rest.length > 0 ? trailTo(node, rest, size) : [node];
}

function useSize(element: RefObject<HTMLElement>): Size {
  const [size, setSize] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    // The map has no size while a preview covers it, so it keeps its last layout until the preview closes.
    const measure = ({ clientWidth: width, clientHeight: height } = element.current!): unknown =>
      width > 0 && setSize({ width, height });
    const observer = new ResizeObserver(() => measure());
    observer.observe(element.current!);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}
