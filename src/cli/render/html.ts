/** Renders a report as self-contained HTML without scripts. It is built through the DOM, so text is always escaped. */
import { parseHTML } from 'linkedom';
import { drawChart } from '../../charts/index.ts';
import { escapeControlCharacters } from '../../i18n/format.ts';
import type { Language } from '../../i18n/localizer.ts';
import type { Block, Figure, Report, TableBlock } from '../../report/index.ts';
import { pageStyles } from './styles.ts';

const PAGE_TEMPLATE = `<!doctype html><html><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>${pageStyles}</style></head><body></body></html>`;

/** Chart widths in pixels. Scaling an SVG down also scales its text, so each chart has a separate mobile variant. */
const [FULL_WIDTH, HALF_WIDTH, MOBILE_WIDTH] = [880, 420, 350];

/** Matches the flags and commands in a paragraph, which are wrapped in `<code>`. */
const CODE_PATTERN = /(^sphering .+|sphering (?:compare|train)|(?<![\w-])--[a-z][a-z-]*)/;
/** Matches the space between a value and its confidence interval in a table cell. */
const INTERVAL_PATTERN = / (?=[[(][−+\d])/;

type Child = Element | string;

export function renderHtmlReport({ title, subtitle, sections }: Report, language: Language): string {
  const { document } = parseHTML(PAGE_TEMPLATE);

  const createElement = (tag: string, children: Child[], className?: string): HTMLElement => {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children);
    return element;
  };

  const renderProse = (tag: string, text: string): HTMLElement =>
    createElement(
      tag,
      text.split(CODE_PATTERN).map((segment, k) => (k % 2 ? createElement('code', [segment]) : segment)),
    );

  const renderTable = ({ head, rows, align = [], highlightedRow }: TableBlock): HTMLElement => {
    const renderCell = (tag: string, text: string, j: number): HTMLElement => {
      if ((align[j] ?? (j === 0 ? 'left' : 'right')) === 'left') return createElement(tag, [text], 'left');
      const [value, ...intervals] = text.split(INTERVAL_PATTERN);
      return createElement(tag, [
        value,
        ...intervals.map((interval) => createElement('span', [` ${interval}`], 'interval')),
      ]);
    };
    const bodyRows = rows.map((row, i) =>
      createElement(
        'tr',
        row.map((text, j) => renderCell('td', text, j)),
        i === highlightedRow ? 'highlighted' : '',
      ),
    );
    const headerCells = head.map((text, j) => renderCell(text ? 'th' : 'td', text, j));
    const scrollContainer = createElement(
      'div',
      [
        createElement('table', [
          createElement('thead', [createElement('tr', headerCells)]),
          createElement('tbody', bodyRows),
        ]),
      ],
      'scroll',
    );
    scrollContainer.setAttribute('tabindex', '0');
    return scrollContainer;
  };

  const renderFigure = ({ title, caption, chart }: Figure, _index: number, row: Figure[]): HTMLElement => {
    const drawAtWidth = (width: number): HTMLElement => drawChart(chart, { document, description: caption, width });
    const chartVariants = [
      createElement('div', [drawAtWidth(row.length > 1 ? HALF_WIDTH : FULL_WIDTH)], 'wide'),
      createElement('div', [drawAtWidth(MOBILE_WIDTH)], 'narrow'),
    ];
    return createElement('figure', [
      createElement('p', [title], 'title'),
      ...chartVariants,
      createElement('figcaption', [caption]),
    ]);
  };

  const renderBlock = (block: Block): Child => {
    if (typeof block === 'string') return renderProse('p', block);
    if ('conclusion' in block) return createElement('p', [block.conclusion], 'conclusion');
    if ('definitions' in block)
      return createElement(
        'dl',
        block.definitions.flatMap(([name, value]) => [renderProse('dt', name), renderProse('dd', value)]),
      );
    if ('table' in block) return renderTable(block.table);
    if ('list' in block)
      return createElement(
        'ul',
        block.list.map((item) => renderProse('li', item)),
      );
    if ('command' in block) return createElement('pre', [createElement('code', [block.command])]);
    if ('figures' in block)
      return block.figures.length > 0 ? createElement('div', block.figures.map(renderFigure), 'figures') : '';
    return createElement('details', [
      createElement('summary', [block.disclosureTitle]),
      ...block.blocks.map(renderBlock),
    ]);
  };

  document.documentElement.setAttribute('lang', language === 'zh' ? 'zh-Hans' : language);
  // linkedom does not escape the text of `<title>`.
  document.title = title.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  document.body.append(
    createElement('main', [
      createElement('header', [createElement('h1', [title]), ...(subtitle ? [createElement('p', [subtitle])] : [])]),
      ...sections
        .filter(({ blocks }) => blocks.length > 0)
        .map(({ heading, blocks }) =>
          createElement('section', [...(heading ? [createElement('h2', [heading])] : []), ...blocks.map(renderBlock)]),
        ),
    ]),
  );
  return `${escapeControlCharacters(document.toString())}\n`;
}
