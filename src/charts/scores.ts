import { drawHorizontalAxis } from './axes.ts';
import { formatScore, type Unit } from './format.ts';
import { drawDots, drawLine, type Point, type Series } from './marks.ts';
import {
  appendSvgElement,
  type ChartOptions,
  createPlotArea,
  DEFAULT_WIDTH,
  estimateTextWidth,
  truncateToWidth,
} from './plot-area.ts';
import { computeNiceDomain } from './scale.ts';
import { colors, getSeriesColor } from './theme.ts';

/** A mean with its confidence interval. A non-finite mean, such as that of a diverged run, is not drawn. */
export interface Estimate {
  mean: number;
  interval?: readonly number[] | null;
}

export interface Score extends Series, Estimate {
  /** Scores of individual runs, drawn translucent behind the mean. */
  runs?: readonly number[];
  /** Overrides the formatted mean, so that it can match a table. */
  text?: string;
  /** Whether the row's text is bold. */
  highlighted?: boolean;
}

export interface ScoreChartOptions extends Omit<ChartOptions, 'height'> {
  /** One row per score, top to bottom. `styleIndex` defaults to 0. */
  scores: readonly Score[];
  xLabel: string;
  /** 'percent' by default. */
  unit?: Unit;
  /** A dashed reference line, such as the majority-class baseline. */
  baseline?: { name: string; value: number };
  domain?: readonly [number, number];
  /** Draws each mean as a bar from 0, instead of a dot. */
  hasBars?: boolean;
}

const BAR_HEIGHT = 14;

/** Returns the interval's bounds, clamped to [0, 1] if `unit` is 'percent'. */
export function getIntervalBounds({ mean, interval }: Estimate, unit: Unit): number[] {
  return (interval ?? [mean, mean]).map((bound) => (unit === 'percent' ? Math.min(1, Math.max(0, bound)) : bound));
}

/** Draws one row per score: the name, the mean as a dot and as text, and the interval as a bar. */
export function drawScoreChart(chart: ScoreChartOptions): HTMLElement {
  const { scores, baseline, hasBars, unit = 'percent', width = DEFAULT_WIDTH } = chart;
  const nameWidth = Math.max(0, ...scores.map(({ name }) => estimateTextWidth(name))) + 20;
  // Names wider than 36% of the chart are drawn above their rows.
  const isStacked = nameWidth > 0.36 * width;
  const [left, right, rowHeight] = isStacked ? [8, 14, 44] : [nameWidth, 60, 30];
  const top = (baseline ? 20 : 0) + (isStacked ? 12 : 0);
  const plotArea = createPlotArea({ ...chart, height: top + scores.length * rowHeight + 40 }, { left, right, top });
  const tickCount = Math.round((plotArea.right - left) / 80);
  const domainValues = chart.domain ?? [
    baseline?.value ?? NaN,
    hasBars ? 0 : NaN,
    ...scores.flatMap((score) => [...getIntervalBounds(score, unit), ...(score.runs ?? [])]),
  ];
  const x = drawHorizontalAxis(plotArea, computeNiceDomain(domainValues, tickCount), chart.xLabel, tickCount, {
    unit,
    inset: 8,
  });

  if (baseline) {
    const baselineX = x(baseline.value);
    appendSvgElement(plotArea.svg, 'path', {
      d: `M${baselineX} 18V${plotArea.bottom}`,
      stroke: colors.muted,
      'stroke-dasharray': '3 3',
    });
    appendSvgElement(
      plotArea.svg,
      'text',
      { x: baselineX, y: 12, 'text-anchor': baselineX < width / 2 ? 'start' : 'end' },
      baseline.name,
    );
  }
  scores.forEach((score, row) => {
    const y = top + (row + 0.5) * rowHeight;
    const color = getSeriesColor(score.styleIndex ?? 0);
    const toRowPoints = (values: readonly number[]): Point[] =>
      values.filter(Number.isFinite).map((value) => [x(value), y]);
    appendSvgElement(plotArea.svg, 'path', { d: `M${left} ${y}H${plotArea.right}`, stroke: colors.line });
    drawDots(plotArea, toRowPoints(score.runs ?? []), 3, color, 0.35);
    if (hasBars) drawLine(plotArea, toRowPoints([0, score.mean]), { stroke: color, 'stroke-width': BAR_HEIGHT });
    drawLine(plotArea, toRowPoints(getIntervalBounds(score, unit)), {
      stroke: hasBars ? colors.text : color,
      'stroke-width': hasBars ? 1.5 : 3,
      'stroke-linecap': 'round',
    });
    if (!hasBars) drawDots(plotArea, toRowPoints([score.mean]), 5.5, color);
    const textAttributes = {
      y: y + (isStacked ? -11 : 4),
      fill: colors.text,
      'font-weight': score.highlighted ? 700 : 400,
    };
    appendSvgElement(plotArea.svg, 'text', textAttributes, truncateToWidth(score.name, width - 80));
    appendSvgElement(
      plotArea.svg,
      'text',
      { ...textAttributes, x: width, 'text-anchor': 'end' },
      score.text ?? formatScore(score.mean, unit),
    );
  });
  return plotArea.root;
}
