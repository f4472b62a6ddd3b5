/** A paginated table of the first rows of a file, as unparsed text. */
import { html, nothing, type TemplateResult } from 'lit';
import { escapeControlCharacters } from '../../../i18n/format.ts';
import type { Localizer } from '../../../i18n/localizer.ts';
import type { OptionalTemplate } from '../../components/controls.ts';
import { renderScrollContainer } from '../../components/report.ts';
import type { FileSource } from './file-source.ts';

const COLUMNS_PER_PAGE = 16;
const MAX_CELL_LENGTH = 60;

function renderPagination(
  source: FileSource,
  pageIndex: number,
  columnCount: number,
  { translate }: Localizer,
): OptionalTemplate {
  const pageCount = Math.ceil(columnCount / COLUMNS_PER_PAGE);
  if (pageCount < 2) return nothing;
  const [firstColumn, lastColumn] = [
    pageIndex * COLUMNS_PER_PAGE + 1,
    Math.min(columnCount, (pageIndex + 1) * COLUMNS_PER_PAGE),
  ];
  const renderPageButton = (delta: number, label: string, arrow: string): TemplateResult =>
    html`<button aria-label=${label} @click=${(): void => source.setPageIndex((pageIndex + delta + pageCount) % pageCount)}>${arrow}</button>`;
  return html`<div class="pager">
    <span class="note" aria-live="polite">${translate(`Columns ${firstColumn}–${lastColumn} of ${columnCount}`, `第${firstColumn}–${lastColumn}列，共${columnCount}列`)}</span>
    ${renderPageButton(-1, translate('Previous columns', '前面的列'), '‹')} ${renderPageButton(1, translate('Next columns', '后面的列'), '›')}
  </div>`;
}

/** `renderHeader` returns a column's header content and the CSS class of its cells. */
export function renderPreview(
  source: FileSource,
  localizer: Localizer,
  renderHeader?: (column: number) => [header: unknown, className: string],
): OptionalTemplate {
  const { columnNames, options, filePreview } = source;
  const rows = filePreview.preview?.rows ?? [];
  if (columnNames.length === 0) return nothing;
  const pageIndex = source.pageIndex * COLUMNS_PER_PAGE < columnNames.length ? source.pageIndex : 0;
  const columns = [...columnNames.keys()].slice(pageIndex * COLUMNS_PER_PAGE, (pageIndex + 1) * COLUMNS_PER_PAGE);
  const headers = columns.map((column) => renderHeader?.(column) ?? [column + 1, '']);
  const isHeader = ({ line, cells }: (typeof rows)[number]): boolean =>
    line === filePreview.firstLine && cells.some((cell, j) => cell.trim() === columnNames[j]);
  const headerLine = options.headerLine ?? rows.find(isHeader)?.line ?? 0;
  const renderRow = ({ line, cells }: (typeof rows)[number]): TemplateResult => {
    const isSkipped = line < (filePreview.firstLine ?? 0) || options.skipLines?.includes(line);
    return html`<tr class=${line === headerLine ? 'marked' : isSkipped ? 'skipped' : ''}>
      <th scope="row">${line}</th>
      ${columns.map((column, i) => html`<td class=${headers[i][1]}>${escapeControlCharacters(cells[column]?.slice(0, MAX_CELL_LENGTH) ?? '')}</td>`)}
    </tr>`;
  };
  const table = html`<table class="preview">
    <thead><tr><th>${localizer.translate('Line', '行')}</th>${headers.map(([header, className]) => html`<td class=${className}>${header}</td>`)}</tr></thead>
    <tbody>${rows.map(renderRow)}</tbody>
  </table>`;
  return html`<div>${renderScrollContainer(localizer.translate('The first rows of the file', '文件的前几行'), table)} ${renderPagination(source, pageIndex, columnNames.length, localizer)}</div>`;
}
