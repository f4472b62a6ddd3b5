/** The container, accessible name and legend that all charts share. */

export interface ChartOptions {
  /** The browser's document, or one from a DOM library. */
  document: Document;
  /** The chart's accessible name (`aria-label`). */
  description: string;
  /** In pixels; defaults to 640. The chart scales down to fit a narrower parent. */
  width?: number;
  height?: number;
}

export type Attributes = Record<string, string | number>;

/** A chart's elements, and the pixel bounds of the area inside its axes. */
export interface PlotArea {
  root: HTMLElement;
  svg: Element;
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export const DEFAULT_WIDTH = 640;
const FONT_SIZE = 12;
const MARGINS = { left: 48, right: 16, top: 28, bottom: 40 };

export function appendSvgElement(parent: Element, tag: string, attributes: Attributes = {}, text?: string): Element {
  const child = parent.ownerDocument.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, String(value));
  if (text) child.textContent = text;
  return parent.appendChild(child);
}

export function createPlotArea(options: ChartOptions, margins: Partial<typeof MARGINS> = {}): PlotArea {
  const { document, description, width = DEFAULT_WIDTH, height = 260 } = options;
  const { left, right, top, bottom } = { ...MARGINS, ...margins };
  const root = document.createElement('div');
  root.className = 'chart';
  const sizeAttributes = { width, height, viewBox: `0 0 ${width} ${height}` };
  const svg = appendSvgElement(root, 'svg', {
    ...sizeAttributes,
    fill: 'currentColor',
    role: 'img',
    'aria-label': description,
  });
  return { root, svg, left, right: width - right, top, bottom: height - bottom };
}

/** Appends a legend entry and returns its empty `<svg>` swatch, `width` pixels wide, for the caller to draw in. */
export function addLegendEntry(
  { root }: PlotArea,
  width: number,
  trailingLabel: string,
  leadingLabel?: string,
): Element {
  const createElement = (tag: string, properties: Partial<HTMLElement> = {}): HTMLElement =>
    Object.assign(root.ownerDocument.createElement(tag), properties);
  if (!root.querySelector('.chart-legend')) root.prepend(createElement('div', { className: 'chart-legend' }));
  const entry = root.children[0].appendChild(createElement('span'));
  if (leadingLabel) entry.append(createElement('span', { textContent: leadingLabel }));
  const swatch = appendSvgElement(entry, 'svg', { width, height: 8, 'aria-hidden': 'true' });
  entry.append(createElement('span', { textContent: trailingLabel }));
  return swatch;
}

/** Estimates the width in pixels, because a DOM library has no text metrics. CJK characters count as 1 em. */
export function estimateTextWidth(text: string): number {
  return [...text].reduce((sum, character) => sum + (character >= '\u2e80' ? 1 : 0.58), 0) * FONT_SIZE;
}

export function truncateToWidth(text: string, width: number): string {
  if (estimateTextWidth(text) <= width) return text;
  const characters = [...text].slice(0, width);
  while (characters.length > 1 && estimateTextWidth(`${characters.join('')}…`) > width) characters.pop();
  return `${characters.join('')}…`;
}
