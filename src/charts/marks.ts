import { type Attributes, addLegendEntry, appendSvgElement, type PlotArea } from './plot-area.ts';
import { colors, getSeriesColor, getSeriesDash } from './theme.ts';

export interface Series {
  name: string;
  /** Selects the colour and dash pattern; defaults to the series index. Set it to keep styles consistent across charts. */
  styleIndex?: number;
}

/** In pixels. */
export type Point = [x: number, y: number];

export interface SeriesStyle {
  color: string;
  stroke: Attributes;
}

/** Returns the style of each series, and adds legend entries if there is more than one series. */
export function createSeriesStyles(plotArea: PlotArea, series: readonly Series[]): SeriesStyle[] {
  return series.map(({ name, styleIndex }, i) => {
    const color = getSeriesColor(styleIndex ?? i);
    const pattern = {
      'stroke-dasharray': getSeriesDash(styleIndex ?? i),
      'stroke-linecap': 'round',
      'stroke-linejoin': 'round',
    };
    const stroke = { fill: 'none', stroke: color, 'stroke-width': 2, ...pattern };
    if (series.length > 1) appendSvgElement(addLegendEntry(plotArea, 26, name), 'path', { d: 'M1 4H25', ...stroke });
    return { color, stroke };
  });
}

export function drawLine({ svg }: PlotArea, points: Point[], stroke: Attributes): void {
  const vertices = points.map((point) => point.map((pixels) => Number(pixels.toFixed(1))));
  if (points.length > 1) appendSvgElement(svg, 'path', { d: `M${vertices.join('L')}`, ...stroke });
}

/** Draws dots of radius `r`, outlined in the background colour to separate overlapping marks. */
export function drawDots({ svg }: PlotArea, points: Point[], r: number, fill: string, opacity = 1): void {
  const group = appendSvgElement(svg, 'g', { fill, opacity, stroke: colors.background });
  for (const [cx, cy] of points) appendSvgElement(group, 'circle', { cx, cy, r });
}
