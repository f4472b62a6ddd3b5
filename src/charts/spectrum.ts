import { type AxisLabels, drawHorizontalAxis, drawVerticalAxis } from './axes.ts';
import { createSeriesStyles, drawDots, drawLine, type Point, type Series } from './marks.ts';
import { appendSvgElement, type ChartOptions, createPlotArea } from './plot-area.ts';
import { computeLogDomain } from './scale.ts';

export interface SpectrumChartOptions extends ChartOptions, AxisLabels {
  /** Eigenvalues in descending order. Zeros cannot be plotted on a logarithmic axis, so each line ends at the rank. */
  series: readonly (Series & { values: ArrayLike<number> })[];
  /** The first and last 1-based index of the retained components, which are shaded. */
  shadedRange?: readonly [number, number];
}

const MAX_DOT_COUNT = 40;

/** Draws a scree plot with a logarithmic y axis. The ratio of a line's first to its last value is the condition number. */
export function drawSpectrumChart(chart: SpectrumChartOptions): HTMLElement {
  const { series, shadedRange } = chart;
  const eigenvalueCount = Math.max(1, ...series.map(({ values }) => values.length));
  const intervalCount = eigenvalueCount <= 8 ? eigenvalueCount : 4;
  const xTicks = new Set(
    Array.from({ length: intervalCount + 1 }, (_, tickIndex) =>
      Math.max(1, Math.round((tickIndex * eigenvalueCount) / intervalCount)),
    ),
  );
  const [yDomain, yTicks] = computeLogDomain(series.flatMap(({ values }) => Array.from(values)));
  const plotArea = createPlotArea(chart);
  const x = drawHorizontalAxis(plotArea, { low: 0.5, high: eigenvalueCount + 0.5 }, chart.xLabel, [...xTicks]);
  const y = drawVerticalAxis(plotArea, yDomain, chart.yLabel, yTicks);
  if (shadedRange) {
    const [left, right] = [x(shadedRange[0] - 0.5), x(shadedRange[1] + 0.5)];
    appendSvgElement(plotArea.svg, 'rect', {
      x: left,
      y: plotArea.top,
      width: right - left,
      height: plotArea.bottom - plotArea.top,
      opacity: 0.1,
    });
  }
  createSeriesStyles(plotArea, series).forEach(({ color, stroke }, i) => {
    const points = Array.from(series[i].values).flatMap((value, index): Point[] =>
      value > 0 ? [[x(index + 1), y(value)]] : [],
    );
    drawLine(plotArea, points, stroke);
    if (eigenvalueCount <= MAX_DOT_COUNT) drawDots(plotArea, points, 3, color);
  });
  return plotArea.root;
}
