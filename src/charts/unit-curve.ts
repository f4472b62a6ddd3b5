import { type AxisLabels, drawHorizontalAxis, drawVerticalAxis } from './axes.ts';
import { drawDots, drawLine, type Point } from './marks.ts';
import { type ChartOptions, createPlotArea } from './plot-area.ts';
import { colors, getSeriesColor } from './theme.ts';

type Coordinates = readonly [x: number, y: number];

export interface UnitCurveChartOptions extends ChartOptions, AxisLabels {
  points: readonly Coordinates[];
  /** The ends of a dashed reference line. */
  reference: readonly [Coordinates, Coordinates];
  /** Points to mark with a dot. */
  markers: readonly Coordinates[];
}

const UNIT_DOMAIN = { low: 0, high: 1 };
const TICK_COUNT = 5;

/** Plots one fraction against another, as in a ROC, precision-recall or calibration curve. */
export function drawUnitCurveChart(chart: UnitCurveChartOptions): HTMLElement {
  const plotArea = createPlotArea({ height: 340, ...chart });
  const x = drawHorizontalAxis(plotArea, UNIT_DOMAIN, chart.xLabel, TICK_COUNT, { unit: 'percent' });
  const y = drawVerticalAxis(plotArea, UNIT_DOMAIN, chart.yLabel, TICK_COUNT, 'percent');
  const toPixels = (points: readonly Coordinates[]): Point[] => points.map((point) => [x(point[0]), y(point[1])]);
  const color = getSeriesColor(0);
  drawLine(plotArea, toPixels(chart.reference), { stroke: colors.muted, 'stroke-dasharray': '3 3' });
  drawLine(plotArea, toPixels(chart.points), {
    fill: 'none',
    stroke: color,
    'stroke-width': 2,
    'stroke-linejoin': 'round',
  });
  drawDots(plotArea, toPixels(chart.markers), 4.5, color);
  return plotArea.root;
}
