/** Terms whose definition appears in a tooltip on hover, keyboard focus or tap. */
import { html, nothing, type TemplateResult } from 'lit';
import type { Localizer } from '../../i18n/localizer.ts';
import { toSentenceCase } from '../../lesson/text/lesson-localizer.ts';
import type { SettingName } from '../settings.ts';
import { glossary, SETTING_TERMS, type TermName } from './glossary.ts';

/** A term in a paragraph: `[label](termName)`. */
const TERM_MARKUP = /\[([^\]]+)\]\((\w+)\)/;
const TOOLTIP_MARGIN_PX = 8;

function getGlossaryEntry({ translate }: Localizer, name: TermName): string[] {
  return glossary[name].map(([english, chinese]) => translate(english, chinese));
}

/** Renders `label` as the term `name`. Pass `isFocusable` false for a repeated term, to limit the tab stops. */
export function renderTerm(localizer: Localizer, name: TermName, label: string, isFocusable = true): TemplateResult {
  const [term, definition] = getGlossaryEntry(localizer, name);
  return html`<dfn data-term=${term} data-definition=${definition} tabindex=${isFocusable ? 0 : nothing}
    aria-description=${isFocusable ? definition : nothing}>${label}</dfn>`;
}

/** Renders `text`, with each `TERM_MARKUP` as a term. */
export function renderTextWithTerms(localizer: Localizer, text: string): unknown[] {
  return text.split(TERM_MARKUP).map((part, i, parts) => {
    if (i % 3 === 0) return part;
    return i % 3 === 1 ? renderTerm(localizer, parts[i + 1] as TermName, part) : nothing;
  });
}

/** Renders the label of the control of `setting`. The control receives the focus that shows its definition. */
export function renderSettingLabel(localizer: Localizer, setting: SettingName, label: string): unknown {
  const name = SETTING_TERMS[setting];
  return name ? renderTerm(localizer, name, label, false) : label;
}

/** Returns the definition for the `aria-description` of the control of `setting`. */
export function getSettingDefinition(localizer: Localizer, setting: SettingName): string | typeof nothing {
  const name = SETTING_TERMS[setting];
  return name ? getGlossaryEntry(localizer, name)[1] : nothing;
}

/** Fills `tooltip` with the definition of `term`, and positions it within its parent, above the term if it fits. */
function showTooltip(tooltip: HTMLElement, term: HTMLElement): void {
  tooltip.children[0].textContent = toSentenceCase(term.dataset.term ?? '');
  tooltip.children[1].textContent = term.dataset.definition ?? '';
  tooltip.hidden = false;
  const bounds = (tooltip.parentElement as Element).getBoundingClientRect();
  const { left, top } = term.getClientRects()[0];
  const maxLeft = bounds.width - tooltip.offsetWidth - TOOLTIP_MARGIN_PX;
  const topAbove = top - tooltip.offsetHeight - TOOLTIP_MARGIN_PX;
  const topBelow = (term.closest('.control') ?? term).getBoundingClientRect().bottom + TOOLTIP_MARGIN_PX;
  tooltip.style.left = `${Math.max(TOOLTIP_MARGIN_PX, Math.min(left - bounds.left, maxLeft))}px`;
  tooltip.style.top = `${(topAbove >= Math.max(0, bounds.top) ? topAbove : topBelow) - bounds.top}px`;
}

/** Returns the term whose definition `event` requests, or null if it dismisses the tooltip. */
function findRequestedTerm(event: Event): HTMLElement | null {
  const target = event.target as HTMLElement;
  if (event.type === 'focusin') {
    const isKeyboardFocus = target.matches(':focus-visible:not(:active)');
    return (
      target.closest('dfn') ?? (isKeyboardFocus ? (target.closest('.control')?.querySelector('dfn') ?? null) : null)
    );
  }
  return ['click', 'pointerover'].includes(event.type) ? target.closest('dfn') : null;
}

export const renderTooltip = (): TemplateResult =>
  html`<div class="tooltip" role="tooltip" hidden><b></b><p></p></div>`;

/** Shows the definitions of the terms under `root` in the element from `renderTooltip`. */
export function addTooltipListeners(root: ShadowRoot): void {
  const updateTooltip = (event: Event): void => {
    if (event instanceof KeyboardEvent && event.key !== 'Escape') return;
    // A touch that starts a scroll also fires pointer events, so only its click counts.
    if (event.type.startsWith('pointer') && (event as PointerEvent).pointerType === 'touch') return;
    // Scrolling to a focused control moves other elements under a resting pointer.
    if (event.type === 'pointerout' && !(event.target as Element).closest('dfn')) return;
    const [tooltip, term] = [root.querySelector('.tooltip') as HTMLElement, findRequestedTerm(event)];
    if (!term) {
      if (event.type !== 'pointerover') tooltip.hidden = true;
      return;
    }
    // A click on a label would otherwise activate its control.
    if (event.type === 'click') event.preventDefault();
    showTooltip(tooltip, term);
  };
  for (const type of ['pointerover', 'pointerout', 'click', 'focusin', 'focusout', 'input', 'keydown'])
    root.addEventListener(type, updateTooltip);
}
