import { type AxisLabels, drawHorizontalAxis, drawVerticalAxis, getTickValues } from './axes.ts';
import { formatTick } from './format.ts';
import { drawDots, drawLine, type Point } from './marks.ts';
import { type ChartOptions, createPlotArea, DEFAULT_WIDTH, estimateTextWidth } from './plot-area.ts';
import { computeNiceDomain } from './scale.ts';
import { colors, getSeriesColor } from './theme.ts';

export interface ResidualChartOptions extends ChartOptions, AxisLabels {
  points: readonly { actual: number; predicted: number }[];
}

const Y_TICK_COUNT = 5;

/** Plots each residual (`actual - predicted`) against `predicted`, with a reference line at zero. */
export function drawResidualChart(chart: ResidualChartOptions): HTMLElement {
  const { points, width = DEFAULT_WIDTH } = chart;
  const residuals = points.map(({ actual, predicted }) => actual - predicted);
  const yDomain = computeNiceDomain([0, ...residuals], Y_TICK_COUNT);
  const left =
    Math.max(...getTickValues(yDomain, Y_TICK_COUNT).map((tick) => estimateTextWidth(formatTick(tick, 'number')))) + 12;
  const plotArea = createPlotArea({ height: 340, ...chart }, { left, right: 28 });
  const xTickCount = Math.round(width / 120);
  const predictions = points.map(({ predicted }) => predicted);
  const x = drawHorizontalAxis(plotArea, computeNiceDomain(predictions, xTickCount), chart.xLabel, xTickCount);
  const y = drawVerticalAxis(plotArea, yDomain, chart.yLabel, Y_TICK_COUNT);
  const zeroLine = [plotArea.left, plotArea.right].map((end): Point => [end, y(0)]);
  drawLine(plotArea, zeroLine, { stroke: colors.muted });
  const dots = residuals.map((residual, i): Point => [Math.round(x(predictions[i])), Math.round(y(residual))]);
  drawDots(plotArea, dots, points.length > 300 ? 2.5 : 3.5, getSeriesColor(0), 0.7);
  return plotArea.root;
}
