/**
 * Detects rows of totals and averages, which would otherwise be read as samples. The test is language-independent:
 * a row is a summary if its values match the sums or means of the other rows with high odds against coincidence.
 */
import { isDateString } from '../../../utils/dates.ts';
import type { RawRow, RowCursor } from '../../cell-source.ts';
import { type DecimalSeparator, isNumericText, parseNumberLeniently } from '../../number-parsing.ts';
import type { TableLayout } from '../layout.ts';
import {
  ANOMALOUS_LABEL_PRIOR,
  getDecimalResolution,
  MIN_SUMMARY_ODDS,
  TrailingStatisticsDetector,
} from './trailing-statistics.ts';

/** Sufficient for detection, and bounds the cost for tables with many columns. */
const MAX_TESTED_COLUMN_COUNT = 8;
/** Odds multipliers: the table has row labels; each mismatched column. */
const ROW_LABEL_PRIOR = 10;
const MISMATCH_PENALTY = 0.03;
const MAX_LABEL_TESTED_LINE = 2000;

export interface SummaryRow {
  file: string;
  line: number;
  /** Whether it holds means instead of totals. Undefined for any other statistic. */
  means?: boolean;
}

/** Running statistics of one column. */
class ColumnAccumulator {
  count = 0;
  sum = 0;
  allIntegers = true;
  /** The value of largest magnitude. Excluded from `innerMin` and `innerMax` because it may be a total. */
  private extremeValue = Number.NaN;
  private innerMin = Infinity;
  private innerMax = -Infinity;

  addValue(value: number): void {
    if (Number.isNaN(value)) return;
    this.sum += value;
    this.allIntegers &&= Number.isInteger(value);
    this.count++;
    if (value >= this.innerMin && value <= this.innerMax) return;
    const smallerValue = Math.abs(value) <= Math.abs(this.extremeValue) ? value : this.extremeValue;
    if (smallerValue !== value) this.extremeValue = value;
    if (smallerValue < this.innerMin) this.innerMin = smallerValue;
    if (smallerValue > this.innerMax) this.innerMax = smallerValue;
  }

  excludeValue(value: number): ColumnAccumulator {
    const extremeValue = value === this.extremeValue ? this.innerMin : this.extremeValue;
    return Object.assign(new ColumnAccumulator(), this, { count: this.count - 1, sum: this.sum - value, extremeValue });
  }

  /** Whether `value` is large enough in magnitude to be the total of both the preceding and the following values. */
  isDominatedBy(value: number): boolean {
    return Math.abs(value) > Math.abs(this.extremeValue) && Math.abs(value) > Math.abs(this.sum);
  }

  private get min(): number {
    return Math.min(this.extremeValue, this.innerMin);
  }

  private get max(): number {
    return Math.max(this.extremeValue, this.innerMax);
  }

  /** Cheap prefilter that rejects almost every data row. */
  isNearSum(value: number): boolean {
    return Math.abs(value - this.sum) < 0.02 * Math.abs(value);
  }

  /** Returns the odds against a data value matching the sum by chance, or 0 if `value` does not match it. */
  computeTotalOdds(value: number): number {
    if (this.count < 2 || !this.isNearSum(value)) return 0;
    const magnitudeRatio = Math.abs(value) / Math.max(-this.min, this.max);
    // Allow for rounded display values only at a large `magnitudeRatio`: a doubling series also approximates its sum.
    const tolerance = magnitudeRatio > 2.5 ? this.computeRoundingError(value) : 1e-9 * Math.abs(value);
    if (Math.abs(value - this.sum) > tolerance) return 0;
    // A repeated outlier, or an arithmetic progression such as 10, 20, 30 or 0, 1, 2, 3, is not evidence.
    const nonZeroCount = this.count - Number(this.min === 0 || this.max === 0);
    if (Math.abs(magnitudeRatio - 1) < 1e-6 || (nonZeroCount === 2 && Math.abs(magnitudeRatio - 1.5) < 1e-9)) return 1;
    // Nor is a single digit among a few rows: ratings such as 2, 2, 4 coincide in all correlated columns at once.
    if (this.allIntegers && Math.abs(value) < 10 && this.count < 5) return 1;
    // A large `magnitudeRatio` adds evidence, capped for small counts, where 1, 1, 1, 3 is common.
    const resolutionSteps = Math.abs(value) / getDecimalResolution(value);
    return resolutionSteps * Math.min(resolutionSteps ** 3, 100 ** Math.min(4, Math.max(0, magnitudeRatio - 1)));
  }

  /** Bounds the rounding error of a displayed `total` and of its terms, which may have more decimal places. */
  private computeRoundingError(total: number): number {
    const resolutions = [total, this.min, this.max].map(getDecimalResolution);
    return Math.max(0.501 * resolutions[0], Math.min(...resolutions) * Math.sqrt(this.count));
  }

  computeMeanOdds(value: number): number {
    const error = Math.abs(value - this.sum / this.count);
    if (this.count < 3 || error > Math.min(0.51, 0.05 * Math.abs(value))) return 0;
    const resolution = getDecimalResolution(value);
    if (error > 0.501 * resolution) return 0;
    // Use the nearer bound of the range, because one outlier can extend the other.
    const halfDistanceToBound = Math.min(value - this.min, this.max - value) / 2;
    return Math.max(1, halfDistanceToBound / resolution) * (this.allIntegers && resolution < 1 ? 100 : 1);
  }
}

/** Returns 2 if the last of `rows` exceeds all others in column `j`, as a total does, 0 if it has no number, and else 1. */
export function rankSummaryEvidence(rows: readonly RawRow[], j: number, decimal: DecimalSeparator | undefined): number {
  const getMagnitude = ({ cells }: RawRow): number => Math.abs(parseNumberLeniently(cells[j] ?? '', decimal));
  const lastMagnitude = getMagnitude(rows[rows.length - 1]);
  if (Number.isNaN(lastMagnitude)) return 0;
  return rows.some((row, i) => i < rows.length - 1 && getMagnitude(row) >= lastMagnitude) ? 1 : 2;
}

/** Returns the `candidates` whose columns are most likely to reveal a summary row. */
export function selectTestedColumns(
  { summaryEvidence }: TableLayout,
  candidates: readonly number[],
  getColumnIndex: (candidate: number) => number,
): number[] {
  return candidates
    .toSorted((a, b) => summaryEvidence[getColumnIndex(b)] - summaryEvidence[getColumnIndex(a)])
    .slice(0, MAX_TESTED_COLUMN_COUNT);
}

/** A row that can be scored only after all following rows have been read. */
interface DeferredRow {
  line: number;
  values: Float64Array;
  priorOdds: number;
}

interface SummaryCandidate {
  line: number;
  odds: number;
  means: boolean;
}

export class SummaryRowDetector {
  private readonly valueIndices: readonly number[];
  /** Statistics over all data rows. `groupAccumulators` covers only the rows since the last summary row. */
  private readonly overallAccumulators: ColumnAccumulator[];
  private groupAccumulators: ColumnAccumulator[];

  private readonly values: Float64Array;
  private readonly trailingDetector: TrailingStatisticsDetector;
  private firstRow?: DeferredRow;
  /** Per column, the last row that dominated the preceding rows, as a total does in a table sorted by label. */
  private readonly dominantRows: DeferredRow[] = [];
  private lastCandidate?: SummaryCandidate;
  private readonly labelColumnIndex: number;
  private readonly layout: TableLayout;
  private readonly onSummaryRow: (summary: SummaryRow) => void;

  /** `valueIndices` are the indices of the numeric values within each row passed to `observeRow`. */
  constructor(layout: TableLayout, valueIndices: readonly number[], onSummaryRow: (summary: SummaryRow) => void) {
    this.layout = layout;
    this.valueIndices = valueIndices;
    this.trailingDetector = new TrailingStatisticsDetector(valueIndices.length);
    this.onSummaryRow = onSummaryRow;
    this.overallAccumulators = this.groupAccumulators = this.createAccumulators();

    this.values = new Float64Array(this.valueIndices.length);
    this.labelColumnIndex = layout.columns.findIndex(({ kind }) => kind === 'text' || kind === 'date');
  }

  observeRow(row: RowCursor, data: Float64Array, offset: number): void {
    const { valueIndices, values, overallAccumulators, groupAccumulators } = this;
    let isNearSum = false;
    let isNearMeans = true;
    for (let k = 0; k < valueIndices.length; k++) {
      const value = data[offset + valueIndices[k]];
      values[k] = value;
      if (
        overallAccumulators[k].isNearSum(value) ||
        (groupAccumulators !== overallAccumulators && groupAccumulators[k].isNearSum(value))
      )
        isNearSum = true;
      else if (isNearMeans && value && !overallAccumulators[k].computeMeanOdds(value)) isNearMeans = false;
    }
    this.lastCandidate = undefined;
    if (valueIndices.length > 0 && (isNearSum || isNearMeans) && this.detectSummary(row)) return;
    // Decoding every label is slow. In a longer table, the numbers alone are sufficient evidence.
    const defaultPrior = this.labelColumnIndex < 0 ? 1 : ROW_LABEL_PRIOR;
    const priorOdds = row.line <= MAX_LABEL_TESTED_LINE ? this.computePriorOdds(row) : defaultPrior;
    this.trailingDetector.addRow(values, row.line, priorOdds);
    this.firstRow ??= this.deferRow(row);
    for (let k = 0; k < valueIndices.length; k++) {
      if (overallAccumulators[k].isDominatedBy(values[k])) this.dominantRows[k] = this.deferRow(row);
      overallAccumulators[k].addValue(values[k]);
    }
    if (groupAccumulators !== overallAccumulators)
      for (let k = 0; k < valueIndices.length; k++) groupAccumulators[k].addValue(values[k]);
  }

  /** Scores the deferred rows and the last row. Call at the end of the input. */
  finishPass(): void {
    const { overallAccumulators, firstRow, lastCandidate } = this;
    const totalCandidates = [firstRow ?? [], this.dominantRows].flat(2).flatMap(({ line, values, priorOdds }) => {
      const accumulators = overallAccumulators.map((accumulator, k) => accumulator.excludeValue(values[k]));
      const { odds, means } = this.scoreCandidate(line, values, accumulators, priorOdds);
      return means
        ? []
        : { line, means, odds: line === firstRow?.line ? odds : odds / Math.max(1, overallAccumulators[0].count) };
    });
    const acceptedCandidates = [...totalCandidates, lastCandidate ?? []]
      .flat()
      .filter(({ odds }) => odds >= MIN_SUMMARY_ODDS);
    const meansByLine = new Map<number, boolean | undefined>([
      ...this.trailingDetector.findSummaryLines().map((line) => [line, undefined] as const),
      ...acceptedCandidates.map(({ line, means }) => [line, means] as const),
    ]);
    for (const [line, means] of meansByLine) this.reportCandidate({ line, means });
  }

  private deferRow(row: RowCursor): DeferredRow {
    return { line: row.line, values: this.values.slice(), priorOdds: this.computePriorOdds(row) };
  }

  private createAccumulators(): ColumnAccumulator[] {
    return this.valueIndices.map(() => new ColumnAccumulator());
  }

  private reportCandidate({ line, means }: Omit<SummaryRow, 'file'>): void {
    this.onSummaryRow({ file: this.layout.fileName, line, means });
  }

  private detectSummary(row: RowCursor): boolean {
    const [overallCandidate, groupCandidate] = [this.overallAccumulators, this.groupAccumulators].map((accumulators) =>
      this.scoreCandidate(row.line, this.values, accumulators, this.computePriorOdds(row)),
    );
    const candidate =
      groupCandidate.odds > overallCandidate.odds && !groupCandidate.means ? groupCandidate : overallCandidate;
    // Multiple-comparison correction: the threshold for an interior row scales with the row count.
    if (candidate.odds < MIN_SUMMARY_ODDS * Math.max(1, this.overallAccumulators[0].count)) {
      this.lastCandidate = candidate;
      return false;
    }
    this.reportCandidate(candidate);
    this.groupAccumulators = this.createAccumulators();
    return true;
  }

  /** Returns the prior odds that `row` is a summary, from its label. */
  private computePriorOdds(row: RowCursor): number {
    const { columns, denseColumns } = this.layout;
    const isAnomalous = (j: number): boolean => {
      const [cell, { kind }] = [row.getCell(j), columns[j]];
      return cell === ''
        ? denseColumns.has(j)
        : kind === 'number'
          ? !isNumericText(cell) && denseColumns.has(j)
          : kind === 'date' && !isDateString(cell);
    };
    if (this.labelColumnIndex < 0) return isAnomalous(0) ? ANOMALOUS_LABEL_PRIOR : 1;
    return isAnomalous(0) || isAnomalous(this.labelColumnIndex) ? ANOMALOUS_LABEL_PRIOR : ROW_LABEL_PRIOR;
  }

  private scoreCandidate(
    line: number,
    values: Float64Array,
    accumulators: readonly ColumnAccumulator[],
    priorOdds: number,
  ): SummaryCandidate {
    let [totalOdds, meanOdds, totalMatchCount, mismatchCount, rowCount] = [1, 1, 0, 0, 0];
    for (const [k, value] of values.entries()) {
      // Zeros and missing values are not evidence.
      if (!value) continue;
      const [columnTotalOdds, columnMeanOdds] = [
        accumulators[k].computeTotalOdds(value),
        accumulators[k].computeMeanOdds(value),
      ];
      if (columnTotalOdds) [totalOdds, totalMatchCount] = [totalOdds * columnTotalOdds, totalMatchCount + 1];
      else if (columnMeanOdds) meanOdds *= columnMeanOdds;
      else mismatchCount++;
      rowCount = Math.max(rowCount, accumulators[k].count);
    }
    // Totals may include a ratio column, so they tolerate mismatches. Means do not: a design's center point matches some.
    const odds = mismatchCount > 0 ? totalOdds * MISMATCH_PENALTY ** mismatchCount : totalOdds * meanOdds;
    const hasEnoughRows = priorOdds > 1 ? rowCount > 2 || totalMatchCount > 1 : rowCount > 3;
    return { line, odds: hasEnoughRows && odds > 2 ? odds * priorOdds : 0, means: totalMatchCount === 0 };
  }
}

/** Returns the line numbers of all summary rows. Non-numeric cells are treated as missing. */
export async function findSummaryRows(layout: TableLayout): Promise<number[]> {
  const { cellSource, firstLine, skippedLines, columns, decimal } = layout;
  const numericColumns = [...columns.keys()].filter((j) => columns[j].kind === 'number' && !columns[j].semanticType);
  const testedColumns = selectTestedColumns(layout, numericColumns, (j) => j);
  const values = new Float64Array(testedColumns.length);
  const lines: number[] = [];
  const detector = new SummaryRowDetector(layout, [...testedColumns.keys()], ({ line }) => lines.push(line));
  for await (const row of cellSource.scanRows({ firstLine, skippedLines, isPeek: true })) {
    while (row.readNextRow(values, 0)) {
      if (row.isBlank || row.cellCount < columns.length) continue;
      for (const [k, j] of testedColumns.entries())
        values[k] = row.getStoredNumber?.(j) ?? parseNumberLeniently(row.getCell(j), columns[j].decimal ?? decimal);
      detector.observeRow(row, values, 0);
    }
  }
  detector.finishPass();
  return lines.sort((a, b) => a - b);
}
