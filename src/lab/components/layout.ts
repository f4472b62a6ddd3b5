/** Layout components shared by the sections. */

import { html, nothing, type TemplateResult } from 'lit';
import type { MessageContext } from '../../i18n/message-context.ts';
import { formatError } from '../../report/format-error.ts';
import { labErrors } from '../errors.ts';
import type { OptionalTemplate } from './controls.ts';

/** Renders `body` as a figure with a heading and an optional caption. */
export function renderPanel(title: string, body: unknown, caption?: string): TemplateResult {
  return html`<figure>
    <h3>${title}</h3>
    ${body} ${caption ? html`<figcaption>${caption}</figcaption>` : nothing}
  </figure>`;
}

export function renderReadouts(
  entries: readonly (readonly [label: unknown, value: string])[],
  className = 'readouts',
): TemplateResult {
  return html`<dl class=${className}>
    ${entries.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}
  </dl>`;
}

/** Renders the names of a plot's axes. The parent must be positioned. */
export function renderAxisLabels(xLabel: string, yLabel: string): TemplateResult {
  return html`<span class="axis-label x">${xLabel} →</span><span class="axis-label y">↑ ${yLabel}</span>`;
}

/** Renders `sentences` in a live region, so screen readers announce changes. */
export function renderFindings(sentences: readonly string[] = []): TemplateResult {
  return html`<div class="findings" role="status">${sentences.map((sentence) => html`<p>${sentence}</p>`)}</div>`;
}

/** Renders the localized message of `error`, followed by `fixButtons`. */
export function renderError(
  messageContext: MessageContext,
  error: Error | undefined,
  fixButtons: unknown = nothing,
): OptionalTemplate {
  return error
    ? html`<div class="failure"><p role="alert">${formatError(error, messageContext, labErrors)}</p>${fixButtons}</div>`
    : nothing;
}
