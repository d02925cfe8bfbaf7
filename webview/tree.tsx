import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { compact, exact } from '../src/engine/wording';
import type { Category } from './categories';
import { Icon } from './controls';
import { send } from './editor';
import { Prose } from './text';

const PAGE = 50;

export interface TreeNode {
  key: string;
  label: string;
  icon: string;
  category: Category;
  /** Text stands for an amount that is not known. */
  tokens: number | string;
  why?: string;
  source?: { file: string; line: number };
  action?: { icon: string; label: string; run(): void };
  children?: TreeNode[];
}

interface Row {
  node: TreeNode;
  parent?: TreeNode;
  isOpen?: boolean;
  /** Set on the row that stands for the rest of a long list. */
  more?: string;
}

/** Two levels of rows, with the keys of VS Code's own trees. `isFiltered` opens every group. */
export function Tree({ label, nodes, isFiltered }: { label: string; nodes: TreeNode[]; isFiltered: boolean }): VNode {
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const [pages, setPages] = useState<Record<string, number>>({});
  const [selected, setSelected] = useState<string>();
  const list = useRef<HTMLDivElement>(null);
  const toggleKey = ({ key }: TreeNode): string => `${isFiltered}:${key}`;
  const rowsOf = (siblings: TreeNode[], parent?: TreeNode): Row[] => {
    const listKey = parent?.key ?? '';
    const shown = siblings.slice(0, PAGE * (pages[listKey] ?? 1));
    const rows = shown.flatMap((node): Row[] => {
      const isOpen = node.children && (toggled[toggleKey(node)] ?? isFiltered);
      return [{ node, parent, isOpen }, ...(isOpen ? rowsOf(node.children ?? [], node) : [])];
    });
    const rest = siblings.slice(shown.length);
    if (!rest[0]) return rows;
    const tokens = rest.reduce((total, node) => total + (Number(node.tokens) || 0), 0);
    return [...rows, { node: { key: `more:${listKey}`, label: `Show ${exact(rest.length)} more`, icon: 'ellipsis', category: rest[0].category, tokens }, parent, more: listKey }];
  };
  const rows = rowsOf(nodes);
  // The host's own prompt would dwarf every row that the user can do something about.
  const largest = Math.max(1, ...nodes.filter(({ category }) => category !== 'host').map(({ tokens }) => Number(tokens) || 0));
  const focusable = Math.max(rows.findIndex(({ node }) => node.key === selected), 0);

  const activate = ({ node, isOpen, more }: Row): void => {
    if (more !== undefined) setPages({ ...pages, [more]: (pages[more] ?? 1) * 4 });
    else if (node.children) setToggled({ ...toggled, [toggleKey(node)]: !isOpen });
    else if (node.source) send({ type: 'open', ...node.source });
  };
  const onKeyDown = (event: KeyboardEvent, row: Row, index: number): void => {
    if (event.target !== event.currentTarget) return;
    const focus = (to: number): void => (list.current?.children[to] as HTMLElement | undefined)?.focus();
    const keys: Record<string, () => void> = {
      ArrowDown: () => focus(index + 1),
      ArrowUp: () => focus(index - 1),
      Home: () => focus(0),
      End: () => focus(rows.length - 1),
      ArrowRight: () => (row.isOpen === false ? activate(row) : row.isOpen && focus(index + 1)),
      ArrowLeft: () => (row.isOpen ? activate(row) : focus(rows.findIndex(({ node }) => node === row.parent))),
      Enter: () => activate(row),
      ' ': () => activate(row),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  };

  return (
    <div class="tree" role="tree" aria-label={label} ref={list}>
      {rows.map((row, index) => {
        const { node, parent, isOpen } = row;
        const { key, tokens, why, action } = node;
        const isSelected = key === selected;
        return (
          <div key={key} role="treeitem" aria-level={parent ? 2 : 1} aria-expanded={isOpen} aria-selected={isSelected} tabIndex={index === focusable ? 0 : -1} onKeyUp={() => setSelected(key)} onClick={() => (setSelected(key), activate(row))} onKeyDown={(event) => onKeyDown(event, row, index)}>
            <div class="row" title={[`${node.label}: ${typeof tokens === 'number' ? `${exact(tokens)} tokens` : tokens}`, why].filter(Boolean).join('\n')}>
              <Icon name={isOpen === undefined ? 'blank' : isOpen ? 'chevron-down' : 'chevron-right'} />
              <Icon name={node.icon} />
              <span class="label">{node.label}</span>
              {action && (
                <button type="button" class="icon-button" title={action.label} aria-label={action.label} tabIndex={isSelected ? 0 : -1} onClick={(event) => (event.stopPropagation(), action.run())}>
                  <Icon name={action.icon} />
                </button>
              )}
              {typeof tokens === 'number' && (
                <span class="share">
                  <span class={`fill-${node.category}`} style={{ width: `${Math.min((100 * tokens) / largest, 100)}%` }} />
                </span>
              )}
              <span class={typeof tokens === 'number' ? 'amount' : 'amount unknown'}>{typeof tokens === 'number' ? compact(tokens) : tokens}</span>
            </div>
            {isSelected && why && (
              <p class="why">
                <Prose text={why} />
              </p>
            )}
          </div>
        );
      })}
    </div>
  );
}
