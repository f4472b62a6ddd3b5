import { type AxisLabels, drawHorizontalAxis, drawVerticalAxis } from './axes.ts';
import type { Unit } from './format.ts';
import { createSeriesStyles, drawDots, drawLine, type Point, type Series } from './marks.ts';
import { type ChartOptions, createPlotArea } from './plot-area.ts';
import { computeNiceDomain } from './scale.ts';
import { type Estimate, getIntervalBounds } from './scores.ts';

export interface SweepChartOptions extends ChartOptions, AxisLabels {
  series: readonly (Series & { points: readonly (Estimate & { rate: number })[] })[];
  /** 'percent' by default. */
  unit?: Unit;
  domain?: readonly [number, number];
}

/** Horizontal offset between series at the same learning rate, so that error bars do not overlap. */
const DODGE_PIXELS = 5;

/** Plots score against learning rate, with one line per method and error bars. */
export function drawSweepChart(chart: SweepChartOptions): HTMLElement {
  const { series, unit = 'percent' } = chart;
  const allPoints = series.flatMap(({ points }) => points);
  const rates = [...new Set(allPoints.map(({ rate }) => rate))];
  const plotArea = createPlotArea({ height: 300, ...chart });
  const xDomain = { low: Math.min(...rates), high: Math.max(...rates), log: true };
  const x = drawHorizontalAxis(plotArea, xDomain, chart.xLabel, rates, { inset: 20 });
  const y = drawVerticalAxis(
    plotArea,
    computeNiceDomain(chart.domain ?? allPoints.flatMap((point) => getIntervalBounds(point, unit)), 5),
    chart.yLabel,
    5,
    unit,
  );
  const dodge = allPoints.some(({ interval }) => interval) ? DODGE_PIXELS : 0;
  createSeriesStyles(plotArea, series).forEach(({ color, stroke }, i) => {
    const finitePoints = series[i].points.filter(({ mean }) => Number.isFinite(mean)).sort((a, b) => a.rate - b.rate);
    const xOffset = dodge * (i - (series.length - 1) / 2);
    const errorBars = finitePoints.map((point) =>
      getIntervalBounds(point, unit).map((bound): Point => [x(point.rate) + xOffset, y(bound)]),
    );
    const means = finitePoints.map(({ rate, mean }): Point => [x(rate) + xOffset, y(mean)]);
    for (const bar of errorBars) drawLine(plotArea, bar, { stroke: color, 'stroke-width': 1.5 });
    drawLine(plotArea, means, stroke);
    drawDots(plotArea, means, 4, color);
  });
  return plotArea.root;
}
