import { ticks as computeNiceTicks } from 'd3-array';
import { formatTick, type Unit } from './format.ts';
import { appendSvgElement, type PlotArea } from './plot-area.ts';
import { createScale, type Domain, type Scale } from './scale.ts';
import { colors } from './theme.ts';

export interface AxisLabels {
  xLabel: string;
  yLabel: string;
}

/** Explicit tick values, or the approximate number of ticks to generate. */
type Ticks = number | number[];

/** Offset that keeps a 1-pixel line from being anti-aliased across two pixels. */
const HALF_PIXEL = 0.5;

/** Right-aligns a label to the left of its anchor point and centres it vertically. */
export const LEFT_LABEL_ATTRIBUTES = { x: -6, dy: '0.32em', 'text-anchor': 'end' };

export function getTickValues({ low, high }: Domain, ticks: Ticks): number[] {
  return typeof ticks === 'number' ? computeNiceTicks(low, high, ticks) : ticks;
}

/** Appends an empty SVG group for one tick, translated to (`x`, `y`). */
export function addTick({ svg }: PlotArea, x: number, y: number): Element {
  return appendSvgElement(svg, 'g', { class: 'tick', transform: `translate(${x} ${y})` });
}

/** Draws the x axis and returns the scale from `domain` to the plot width, minus `inset` pixels at each end. */
export function drawHorizontalAxis(
  plotArea: PlotArea,
  domain: Domain,
  label: string,
  ticks: Ticks,
  { unit = 'number' as Unit, inset = 0 } = {},
): Scale {
  const { svg, left, right, bottom } = plotArea;
  const x = createScale(domain, left + inset, right - inset);
  for (const value of getTickValues(domain, ticks)) {
    const tick = addTick(plotArea, x(value) + HALF_PIXEL, bottom);
    appendSvgElement(tick, 'line', { y2: 4, stroke: colors.line });
    appendSvgElement(tick, 'text', { y: 17.5, 'text-anchor': 'middle' }, formatTick(value, unit));
  }
  appendSvgElement(svg, 'text', { x: (left + right) / 2, y: bottom + 36, 'text-anchor': 'middle' }, label);
  return x;
}

/** Draws the y axis with grid lines and returns the scale from `domain` to the plot height. */
export function drawVerticalAxis(
  plotArea: PlotArea,
  domain: Domain,
  label: string,
  ticks: Ticks,
  unit: Unit = 'number',
): Scale {
  const { svg, left, right, top, bottom } = plotArea;
  const y = createScale(domain, bottom, top);
  for (const value of getTickValues(domain, ticks)) {
    const tick = addTick(plotArea, left, y(value) + HALF_PIXEL);
    appendSvgElement(tick, 'line', { x2: right - left, stroke: colors.line });
    appendSvgElement(tick, 'text', LEFT_LABEL_ATTRIBUTES, formatTick(value, unit));
  }
  appendSvgElement(svg, 'text', { y: 12 }, label);
  return y;
}
