/**
 * Charts for the lab and the HTML reports. Each function takes plain data, labels and a `document`, and returns a
 * `<div>` with a legend and a static SVG. The page must include `chartStyles`; its `color-scheme` selects the theme.
 */
export { type Curve, type CurveChartOptions, drawCurveChart } from './curves.ts';
export { formatNumber, formatPercent, formatScore, type Unit } from './format.ts';
export { drawHeatMap, type HeatMapOptions } from './heat-map.ts';
export { createCellPaths, findMaxMagnitude, type HeatMapData } from './heat-map-cells.ts';
export type { ChartOptions } from './plot-area.ts';
export { drawScoreChart, type Estimate, type Score, type ScoreChartOptions } from './scores.ts';
export { type ChartSpec, drawChart } from './spec.ts';
export { drawSpectrumChart, type SpectrumChartOptions } from './spectrum.ts';
export { drawSweepChart, type SweepChartOptions } from './sweep.ts';
export { chartStyles, colors, getSeriesColor } from './theme.ts';
