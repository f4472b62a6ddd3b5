import { type AxisLabels, drawHorizontalAxis, drawVerticalAxis } from './axes.ts';
import { drawLine, type Point } from './marks.ts';
import {
  addLegendEntry,
  appendSvgElement,
  type ChartOptions,
  createPlotArea,
  DEFAULT_WIDTH,
  estimateTextWidth,
  type PlotArea,
  truncateToWidth,
} from './plot-area.ts';
import { computeNiceDomain, type Domain } from './scale.ts';
import { colors, getSeriesColor, SERIES_COLOR_COUNT } from './theme.ts';

export interface BiplotOptions extends ChartOptions, AxisLabels {
  /** Scores in data units. A series without a name has no legend entry, and `isMuted` draws it in grey. */
  series: readonly { name?: string; isMuted?: boolean; points: readonly Point[] }[];
  /** Drawn from the origin, on one common scale that fits the plot. */
  vectors: readonly { name: string; direction: Point }[];
}

/** The number of distinct series styles: each colour with round and with square markers. */
export const MAX_BIPLOT_SERIES: number = 2 * SERIES_COLOR_COUNT;
const LINE_HEIGHT = 13;
const MAX_LABEL_WIDTH = 140;

/** Returns x and y domains with equal units per pixel, so that angles and distances are not distorted. */
function computeEqualDomains(points: readonly Point[], { left, right, top, bottom }: PlotArea): Domain[] {
  const sizes = [right - left, bottom - top];
  const domains = sizes.map((_, axis) => computeNiceDomain([0, ...points.map((point) => point[axis])], 20));
  const unitsPerPixel = Math.max(...domains.map(({ low, high }, axis) => (high - low) / sizes[axis]));
  return domains.map(({ low, high }, axis) => {
    const padding = (unitsPerPixel * sizes[axis] - (high - low)) / 2;
    return { low: low - padding, high: high + padding };
  });
}

function drawVectors(plotArea: PlotArea, vectors: BiplotOptions['vectors'], [originX, originY]: Point): void {
  const { svg, left, right, top, bottom } = plotArea;
  const maxScales = vectors.flatMap(({ direction: [dx, dy] }) => [
    (dx > 0 ? right - originX : originX - left) / Math.abs(dx),
    (dy > 0 ? originY - top : bottom - originY) / Math.abs(dy),
  ]);
  const scale = 0.85 * Math.min(...maxScales.filter(Number.isFinite));
  const labelBoxes: { start: number; end: number; y: number }[] = [];
  for (const { name, direction } of vectors.toSorted((a, b) => b.direction[1] - a.direction[1])) {
    const tip: Point = [originX + scale * direction[0], originY - scale * direction[1]];
    drawLine(plotArea, [[originX, originY], tip], { stroke: colors.text, opacity: 0.7 });
    const label = truncateToWidth(name, MAX_LABEL_WIDTH);
    const width = estimateTextWidth(label);
    const start = Math.max(left, Math.min(direction[0] < 0 ? tip[0] - width - 3 : tip[0] + 3, right - width));
    // Vectors are visited from top to bottom, so a label that overlaps an earlier one moves down.
    const earlierBoxes = labelBoxes.filter((box) => box.start < start + width && start < box.end);
    const y = Math.max(tip[1], ...earlierBoxes.map((box) => box.y + LINE_HEIGHT));
    labelBoxes.push({ start, end: start + width, y });
    const anchor = direction[0] < 0 ? { x: start + width, 'text-anchor': 'end' } : { x: start, 'text-anchor': 'start' };
    const outline = { stroke: colors.background, 'stroke-width': 3, 'paint-order': 'stroke' };
    appendSvgElement(svg, 'text', { ...anchor, y, dy: '0.32em', fill: colors.text, ...outline }, label);
  }
}

/** Draws a scatter plot of principal component scores, with one vector for each column's loadings. */
export function drawBiplot(chart: BiplotOptions): HTMLElement {
  const { series, vectors, width = DEFAULT_WIDTH } = chart;
  const plotArea = createPlotArea({ height: Math.min(520, width), ...chart });
  const allPoints = series.flatMap(({ points }) => points);
  const [xDomain, yDomain] = computeEqualDomains(allPoints, plotArea);
  const x = drawHorizontalAxis(plotArea, xDomain, chart.xLabel, Math.round(width / 100));
  const y = drawVerticalAxis(plotArea, yDomain, chart.yLabel, 5);
  series.forEach(({ name, isMuted, points }, i) => {
    // One path of zero-length segments renders much faster than thousands of circles.
    const marker = {
      stroke: isMuted ? colors.muted : getSeriesColor(i),
      'stroke-linecap': i < SERIES_COLOR_COUNT ? 'round' : 'square',
      'stroke-width': allPoints.length > 500 ? 4.5 : 6.5,
      opacity: isMuted ? 0.35 : 0.75,
    };
    const d = points.map((point) => `M${x(point[0]).toFixed(1)} ${y(point[1]).toFixed(1)}h.01`).join('');
    appendSvgElement(plotArea.svg, 'path', { d, ...marker });
    if (name)
      appendSvgElement(addLegendEntry(plotArea, 8, name), 'path', { d: 'M4 4h.01', ...marker, 'stroke-width': 8 });
  });
  drawVectors(plotArea, vectors, [x(0), y(0)]);
  return plotArea.root;
}
