import { html, nothing, type TemplateResult } from 'lit';

export interface Tabs<Key extends string> {
  /** Unique in the panel: the ids of the tabs and of their panel derive from it. */
  readonly id: string;
  readonly label: string;
  readonly titles: Partial<Record<Key, string>>;
  readonly counts?: Partial<Record<Key, number>>;
  readonly selected: Key;
  readonly onSelect: (key: Key) => void;
}

export function tabList<Key extends string>(tabs: Tabs<Key>): TemplateResult {
  const { id, label, titles, counts, selected, onSelect } = tabs;
  const keys = Object.keys(titles) as Key[];
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = keys.indexOf(selected);
    const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % keys.length, Home: 0, End: -1 }[
      event.key
    ];
    if (to === undefined) return;
    event.preventDefault();
    const list = event.currentTarget as HTMLElement;
    [...list.querySelectorAll('button')].at(to)!.focus();
    onSelect(keys.at(to)!);
  };
  return html`<div class="tabs" role="tablist" aria-label=${label} @keydown=${onKeyDown}>
    ${keys.map(
      (key) =>
        html`<button
          role="tab"
          id="${id}-${key}"
          aria-selected=${key === selected}
          aria-controls="${id}-panel"
          tabindex=${key === selected ? 0 : -1}
          @click=${() => onSelect(key)}
        >
          ${titles[key]}
          ${counts?.[key] ? html`<span class="count">${counts[key]}</span>` : nothing}
        </button>`,
    )}
  </div>`;
}

/** A panel that scrolls takes focus, so that the keyboard can scroll it. */
export function tabPanel<Key extends string>(
  { id, selected }: Tabs<Key>,
  layout: 'scroll' | 'column',
  content: unknown,
): TemplateResult {
  return html`<div
    role="tabpanel"
    id="${id}-panel"
    class=${layout}
    aria-labelledby="${id}-${selected}"
    tabindex=${layout === 'scroll' ? 0 : nothing}
  >
    ${content}
  </div>`;
}
