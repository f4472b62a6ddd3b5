import {
  appendSvgElement,
  type ChartOptions,
  createPlotArea,
  DEFAULT_WIDTH,
  estimateTextWidth,
  truncateToWidth,
} from './plot-area.ts';
import { colors } from './theme.ts';

export interface ConfusionChartOptions extends Omit<ChartOptions, 'height'> {
  classes: readonly string[];
  /** Indexed as `counts[trueClass][predictedClass]`. */
  counts: readonly (readonly number[])[];
  xLabel: string;
  yLabel: string;
}

const MAX_CELL_SIZE = 96;
const LINE_HEIGHT = 12;
/** The highest cell opacity at which text keeps sufficient contrast. */
const MAX_OPACITY = 0.5;

/** Cell opacity is normalized by the row total, so it does not depend on class frequency. */
export function drawConfusionChart(chart: ConfusionChartOptions): HTMLElement {
  const { classes, counts, width: availableWidth = DEFAULT_WIDTH } = chart;
  const names = classes.map((name) => truncateToWidth(name, Math.min(150, 0.3 * availableWidth)));
  const nameWidth = Math.max(...names.map(estimateTextWidth)) + 10;
  const cellSize = Math.min(MAX_CELL_SIZE, (availableWidth - nameWidth) / classes.length);
  const gridSize = cellSize * classes.length;
  const rotateLabels = nameWidth > cellSize;
  const [top, bottomMargin] = [22, rotateLabels ? nameWidth : 22];
  const { root, svg } = createPlotArea({
    ...chart,
    width: nameWidth + gridSize,
    height: top + gridSize + bottomMargin + 18,
  });
  appendSvgElement(svg, 'text', { y: 12 }, chart.yLabel);
  appendSvgElement(
    svg,
    'text',
    { x: nameWidth + gridSize / 2, y: top + gridSize + bottomMargin + 14, 'text-anchor': 'middle' },
    chart.xLabel,
  );
  appendSvgElement(svg, 'rect', { x: nameWidth, y: top, width: gridSize, height: gridSize, fill: colors.surface });

  counts.forEach((row, i) => {
    const [y, rowTotal] = [top + i * cellSize, row.reduce((sum, count) => sum + count, 0)];
    row.forEach((count, j) => {
      if (count === 0) return;
      const x = nameWidth + j * cellSize;
      const cellStyle = {
        fill: i === j ? colors.positive : colors.negative,
        opacity: MAX_OPACITY * Math.sqrt(count / rowTotal),
      };
      appendSvgElement(svg, 'path', {
        d: `M${x} ${y}h${cellSize}v${cellSize}h${-cellSize}z`,
        stroke: colors.background,
        ...cellStyle,
      });
      const countText = count.toLocaleString('en-US');
      const textAttributes = {
        x: x + cellSize / 2,
        y: y + cellSize / 2 + 4,
        'text-anchor': 'middle',
        fill: colors.text,
      };
      if (Math.max(LINE_HEIGHT, estimateTextWidth(countText)) <= cellSize)
        appendSvgElement(svg, 'text', textAttributes, countText);
    });
    if (cellSize < LINE_HEIGHT) return;
    appendSvgElement(svg, 'text', { x: nameWidth - 8, y: y + cellSize / 2 + 4, 'text-anchor': 'end' }, names[i]);
    const labelTranslation = `translate(${nameWidth + (i + 0.5) * cellSize} ${top + gridSize})`;
    const labelAttributes = rotateLabels
      ? { transform: `${labelTranslation} rotate(-90)`, x: -8, y: 4, 'text-anchor': 'end' }
      : { transform: labelTranslation, x: 0, y: 16, 'text-anchor': 'middle' };
    appendSvgElement(svg, 'text', labelAttributes, names[i]);
  });
  return root;
}
