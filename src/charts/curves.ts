import { type AxisLabels, drawHorizontalAxis, drawVerticalAxis } from './axes.ts';
import type { Unit } from './format.ts';
import { createSeriesStyles, drawDots, drawLine, type Point, type Series } from './marks.ts';
import { type ChartOptions, createPlotArea } from './plot-area.ts';
import { computeLogDomain, computeNiceDomain } from './scale.ts';

export interface Curve extends Series {
  values: ArrayLike<number>;
  /** The x coordinate of each value. Defaults to the index. */
  steps?: ArrayLike<number>;
}

export interface CurveChartOptions extends ChartOptions, AxisLabels {
  series: readonly Curve[];
  /** Whether the y axis is logarithmic. */
  log?: boolean;
  unit?: Unit;
  /** Set `lastStep` and `domain` to fix the axes during live updates. The y axis covers every value in `domain`. */
  lastStep?: number;
  domain?: readonly number[];
}

const MAX_POINT_COUNT = 250;

/** Averages consecutive values into at most `MAX_POINT_COUNT` points, which bounds SVG size and smooths mini-batch noise. */
function averageCurveWindows({ values, steps }: Curve): [number, number][] {
  const stride = Math.ceil(values.length / MAX_POINT_COUNT);
  const points: [number, number][] = [];
  for (let start = 0; start < values.length; start += stride) {
    const windowSize = Math.min(stride, values.length - start);
    let [step, value] = [0, 0];
    for (let i = start; i < start + windowSize; i++) {
      step += steps?.[i] ?? i;
      value += values[i];
    }
    points.push([step / windowSize, value / windowSize]);
  }
  return points;
}

/** Plots a metric, such as the loss, against the training step. */
export function drawCurveChart(chart: CurveChartOptions): HTMLElement {
  const { series, log } = chart;
  const curves = series.map((curve) =>
    averageCurveWindows(curve).filter(([, value]) => Number.isFinite(value) && (value > 0 || !log)),
  );
  const lastStep =
    chart.lastStep ?? Math.max(1, ...series.map(({ values, steps }) => steps?.[steps.length - 1] ?? values.length));
  const domainValues = chart.domain ?? curves.flat().map(([, value]) => value);
  const [yDomain, ticks] = log ? computeLogDomain(domainValues) : [computeNiceDomain(domainValues, 4), 4];
  const plotArea = createPlotArea(chart);
  const x = drawHorizontalAxis(
    plotArea,
    { low: 0, high: lastStep },
    chart.xLabel,
    Math.min(lastStep, Math.round(plotArea.right / 110)),
  );
  const y = drawVerticalAxis(plotArea, yDomain, chart.yLabel, ticks, chart.unit);
  createSeriesStyles(plotArea, series).forEach(({ color, stroke }, i) => {
    const points = curves[i].map(([step, value]): Point => [x(step), y(value)]);
    drawLine(plotArea, points, stroke);
    drawDots(plotArea, points.slice(-1), 3.5, color);
  });
  return plotArea.root;
}
