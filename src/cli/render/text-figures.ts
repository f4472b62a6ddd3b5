/** Text rendering of confusion matrices and residual plots. */
import type { ChartSpec } from '../../charts/index.ts';
import { formatAtResolution } from '../../i18n/format.ts';
import type { Figure } from '../../report/index.ts';
import { formatTable } from './table.ts';

type Spec<Kind> = Extract<ChartSpec, { kind: Kind }>;

const WIDTH = 60;
/** The number of lines on each side of the zero line. */
const HALF_HEIGHT = 6;
/** Indexed by floor(log2(point count)): 1 point, 2 to 3, 4 to 7, 8 or more. */
const DENSITY_CHARACTERS = '.:*#';

function renderConfusionText({ classes, counts, xLabel, yLabel }: Spec<'confusion'>): string {
  // If the class names exceed WIDTH, the column headers are the 1-based row indices.
  const useIndexHeaders = classes.join('  ').length > WIDTH;
  const rows = counts.map((row, i) => [useIndexHeaders ? `${i + 1}. ${classes[i]}` : classes[i], ...row]);
  return formatTable(
    [`${yLabel} \\ ${xLabel}`, ...classes.map((name, i) => (useIndexHeaders ? `${i + 1}.` : name))],
    rows,
  );
}

function renderResidualsText({ points, xLabel, yLabel }: Spec<'residuals'>): string {
  const predictions = points.map(({ predicted }) => predicted);
  const residuals = points.map(({ actual, predicted }) => actual - predicted);
  const [minPrediction, maxPrediction] = [Math.min(...predictions), Math.max(...predictions)];
  const maxResidual = Math.max(...residuals.map(Math.abs)) || 1;
  const grid = Array.from({ length: 2 * HALF_HEIGHT + 1 }, () => new Array<number>(WIDTH).fill(0));
  for (const [i, residual] of residuals.entries()) {
    const columnIndex = Math.round(
      ((predictions[i] - minPrediction) / (maxPrediction - minPrediction || 1)) * (WIDTH - 1),
    );
    grid[Math.round(HALF_HEIGHT * (1 - residual / maxResidual))][columnIndex]++;
  }

  const ticks = grid.map((_, line) =>
    line % HALF_HEIGHT ? '' : formatAtResolution(maxResidual * (1 - line / HALF_HEIGHT), maxResidual),
  );
  const margin = Math.max(...ticks.map(({ length }) => length));
  const lines = grid.map((counts, line) => {
    const emptyCharacter = line === HALF_HEIGHT ? '-' : ' ';
    const marks = counts.map((count) =>
      count ? (DENSITY_CHARACTERS[Math.floor(Math.log2(count))] ?? DENSITY_CHARACTERS.at(-1)) : emptyCharacter,
    );
    return `${ticks[line].padStart(margin)} |${marks.join('')}`.trimEnd();
  });
  const [minLabel, maxLabel] = [minPrediction, maxPrediction].map((end) =>
    formatAtResolution(end, maxPrediction - minPrediction),
  );
  const axisLines = [`+${'-'.repeat(WIDTH)}`, ` ${minLabel}${maxLabel.padStart(WIDTH - minLabel.length)}  ${xLabel}`];
  return [yLabel, ...lines, ...axisLines.map((line) => ' '.repeat(margin + 1) + line)].join('\n');
}

/** Returns undefined for chart kinds that have no text rendering. */
export function renderFigureText({ chart, caption }: Figure, wrapText: (text: string) => string): string | undefined {
  if (chart.kind === 'confusion') return `${renderConfusionText(chart)}\n\n${wrapText(caption)}`;
  if (chart.kind === 'residuals') return `${renderResidualsText(chart)}\n\n${wrapText(caption)}`;
  return undefined;
}
