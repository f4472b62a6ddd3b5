/** Renders the blocks of src/report as Lit templates. The CLI renders the same blocks as text and HTML. */
import { html, nothing, type TemplateResult } from 'lit';
import { drawChart } from '../../charts/index.ts';
import type { Block, Figure, Section, TableBlock } from '../../report/index.ts';
import { renderChart } from './figure.ts';
import { renderPanel, renderReadouts } from './layout.ts';

/** Wraps `body` in a horizontally scrollable, keyboard-focusable container. */
export function renderScrollContainer(label: string, body: unknown): TemplateResult {
  return html`<div class="scroller" tabindex="0" role="group" aria-label=${label}>${body}</div>`;
}

function renderTable({ head, rows, align, highlightedRow }: TableBlock): TemplateResult {
  const getAlignment = (column: number): string => align?.[column] ?? (column > 0 ? 'right' : 'left');
  const headerCells = head.map((text, j) => (text ? html`<th class=${getAlignment(j)}>${text}</th>` : html`<td></td>`));
  const renderRow = (cells: string[], i: number): TemplateResult =>
    html`<tr class=${i === highlightedRow ? 'marked' : ''}>${cells.map((text, j) => html`<td class=${getAlignment(j)}>${text}</td>`)}</tr>`;
  return renderScrollContainer(
    head.join(', '),
    html`<table><thead><tr>${headerCells}</tr></thead><tbody>${rows.map(renderRow)}</tbody></table>`,
  );
}

function renderReportFigure({ title, caption, chart }: Figure): TemplateResult {
  return renderPanel(
    title,
    renderChart([chart], (frame) => drawChart(chart, { ...frame, description: caption })),
    caption,
  );
}

export function renderDetails(summary: string, body: unknown): TemplateResult {
  return html`<details><summary>${summary}</summary><div class="stack">${body}</div></details>`;
}

export function renderBlock(block: Block): unknown {
  if (typeof block === 'string') return html`<p>${block}</p>`;
  if ('conclusion' in block) return html`<p class="verdict" role="status">${block.conclusion}</p>`;
  if ('definitions' in block) return renderReadouts(block.definitions, 'facts');
  if ('table' in block) return renderTable(block.table);
  if ('list' in block) return html`<ul>${block.list.map((item) => html`<li>${item}</li>`)}</ul>`;
  if ('command' in block) return html`<code>${block.command}</code>`;
  if ('disclosureTitle' in block) return renderDetails(block.disclosureTitle, block.blocks.map(renderBlock));
  return html`<div class=${block.figures.length > 1 ? 'columns' : ''}>${block.figures.map(renderReportFigure)}</div>`;
}

export function renderReport(sections: readonly Section[]): TemplateResult[] {
  return sections
    .filter(({ blocks }) => blocks.length > 0)
    .map(
      ({ heading, blocks }) =>
        html`<div class="stack">${heading ? html`<h3>${heading}</h3>` : nothing} ${blocks.map(renderBlock)}</div>`,
    );
}
