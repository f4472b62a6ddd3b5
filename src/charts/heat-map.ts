import { addTick, LEFT_LABEL_ATTRIBUTES } from './axes.ts';
import { formatNumber } from './format.ts';
import { createCellPaths, downsampleByMagnitude, findMaxMagnitude, type HeatMapData } from './heat-map-cells.ts';
import {
  addLegendEntry,
  appendSvgElement,
  type ChartOptions,
  createPlotArea,
  estimateTextWidth,
  truncateToWidth,
} from './plot-area.ts';
import { colors } from './theme.ts';

export interface HeatMapOptions extends Omit<ChartOptions, 'height'> {
  /** A square correlation or covariance matrix. NaN cells are not drawn. */
  matrix: HeatMapData;
  /** Column names; shown only if all of them fit. */
  names?: readonly string[];
  /** The magnitude drawn at full opacity (1 for correlations). Defaults to the maximum magnitude in `matrix`. */
  limit?: number;
}

const LINE_HEIGHT = 12;

/** Draws `matrix` scaled to fill `svg`. */
function paintCells(svg: Element, matrix: HeatMapData, limit: number): void {
  svg.setAttribute('viewBox', `0 0 ${matrix.cols} ${matrix.rows}`);
  svg.setAttribute('preserveAspectRatio', 'none');
  svg.setAttribute('shape-rendering', 'crispEdges');
  appendSvgElement(svg, 'rect', { width: matrix.cols, height: matrix.rows, fill: colors.surface });
  for (const { path, fill, opacity } of createCellPaths(matrix, limit))
    appendSvgElement(svg, 'path', { d: path, fill, 'fill-opacity': opacity });
}

/** Draws a square matrix with one hue per sign. The chart's height equals its width. */
export function drawHeatMap(chart: HeatMapOptions): HTMLElement {
  const { matrix, width = 480 } = chart;
  const limit = chart.limit ?? (findMaxMagnitude(matrix.data) || 1);
  const labels = (chart.names ?? []).map((name) => truncateToWidth(name, 0.3 * width));
  const labelWidth = Math.max(0, ...labels.map(estimateTextWidth)) + 8;
  const showLabels = labels.length > 0 && (width - labelWidth) / labels.length >= LINE_HEIGHT;
  const margin = showLabels ? labelWidth : 0;
  const gridSize = width - margin;

  const plotArea = createPlotArea({ ...chart, width, height: width });
  const colorScale = { rows: 1, cols: 17, data: Array.from({ length: 17 }, (_, i) => i - 8) };
  const [low, high] = [-limit, limit].map(formatNumber);
  paintCells(
    addLegendEntry(plotArea, Math.max(17, Math.min(102, width - estimateTextWidth(low + high) - 24)), high, low),
    colorScale,
    8,
  );
  paintCells(
    appendSvgElement(plotArea.svg, 'svg', { x: margin, width: gridSize, height: gridSize }),
    downsampleByMagnitude(matrix),
    limit,
  );
  if (showLabels) {
    labels.forEach((label, i) => {
      const cellCenter = ((i + 0.5) * gridSize) / labels.length;
      appendSvgElement(addTick(plotArea, margin, cellCenter), 'text', LEFT_LABEL_ATTRIBUTES, label);
      appendSvgElement(
        addTick(plotArea, margin + cellCenter, gridSize),
        'text',
        { ...LEFT_LABEL_ATTRIBUTES, transform: 'rotate(-90)' },
        label,
      );
    });
  }
  return plotArea.root;
}
