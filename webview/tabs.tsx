import type { VNode } from 'preact';

export interface Tab {
  id: string;
  label: string;
  count?: number;
}

/** A row of the panel's tabs, or of the views inside one. */
export function Tabs({
  kind,
  label,
  tabs,
  current,
  onSelect,
}: {
  kind: 'tab' | 'view';
  label: string;
  tabs: Tab[];
  current: string;
  onSelect(id: string): void;
}): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = tabs.findIndex(({ id }) => id === current);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const { id } = tabs.at(to)!;
    onSelect(id);
    document.getElementById(`${kind}-${id}`)?.focus();
  };
  return (
    <div class={`${kind}s`} role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          type="button"
          role="tab"
          id={`${kind}-${tab.id}`}
          aria-controls="tab-panel"
          aria-selected={tab.id === current}
          tabIndex={tab.id === current ? 0 : -1}
          onClick={() => onSelect(tab.id)}
        >
          {tab.label}
          {tab.count ? <span class="badge">{tab.count}</span> : null}
        </button>
      ))}
    </div>
  );
}
