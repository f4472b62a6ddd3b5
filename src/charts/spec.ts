import { drawBiplot } from './biplot.ts';
import { drawBitmap } from './bitmap.ts';
import { drawConfusionChart } from './confusion.ts';
import { drawCurveChart } from './curves.ts';
import { drawHeatMap } from './heat-map.ts';
import type { ChartOptions } from './plot-area.ts';
import { drawResidualChart } from './residuals.ts';
import { drawScoreChart } from './scores.ts';
import { drawSpectrumChart } from './spectrum.ts';
import { drawSweepChart } from './sweep.ts';
import { drawUnitCurveChart } from './unit-curve.ts';

const CHART_RENDERERS = {
  biplot: drawBiplot,
  bitmap: drawBitmap,
  confusion: drawConfusionChart,
  curves: drawCurveChart,
  'heat-map': drawHeatMap,
  residuals: drawResidualChart,
  scores: drawScoreChart,
  spectrum: drawSpectrumChart,
  sweep: drawSweepChart,
  'unit-curve': drawUnitCurveChart,
};

/** The options that the host page supplies. */
type ChartTarget = Omit<ChartOptions, 'height'>;

/** A serializable chart description, independent of the document that it is drawn in. */
export type ChartSpec = {
  [Kind in keyof typeof CHART_RENDERERS]: { kind: Kind } & Omit<
    Parameters<(typeof CHART_RENDERERS)[Kind]>[0],
    keyof ChartTarget
  >;
}[keyof typeof CHART_RENDERERS];

export function drawChart(spec: ChartSpec, target: ChartTarget): HTMLElement {
  return CHART_RENDERERS[spec.kind]({ ...spec, ...target } as never);
}
