import type { Score } from '../analysis/index.ts';
import type { Unit } from '../charts/index.ts';
import { formatFixed, formatPercent, subtractPercentages, subtractRounded } from '../i18n/format.ts';
import type { Localizer } from '../i18n/localizer.ts';
import type { Metric } from '../model-selection/index.ts';

const [MIN_DECIMALS, MAX_DECIMALS] = [3, 6];
const DIFFERENCE_TOLERANCE = 1e-9;

/** Formats a report's scores consistently: accuracies as percentages, their differences as points, and R² as a number. */
export class ScoreFormatter {
  readonly metricName: string;
  readonly unit: Unit;
  private readonly decimals: number;
  private readonly localizer: Localizer;

  /** Uses enough decimals, up to `MAX_DECIMALS`, that no value in `scores` below 1 is rounded to 1. */
  constructor(metric: Metric, scores: readonly number[], localizer: Localizer) {
    const minDistanceToOne = Math.min(1, ...scores.filter((score) => score < 1).map((score) => 1 - score));
    this.metricName = {
      accuracy: localizer.translate('accuracy', '准确率'),
      'balanced-accuracy': localizer.translate('balanced accuracy', '平衡准确率'),
      r2: 'R²',
    }[metric];
    this.unit = metric === 'r2' ? 'number' : 'percent';
    this.decimals = Math.min(MAX_DECIMALS, Math.max(MIN_DECIMALS, Math.ceil(-Math.log10(minDistanceToOne))));
    this.localizer = localizer;
  }

  /** Formats `value` without a unit suffix, for table cells. */
  formatUnitless(value: number): string {
    return this.unit === 'percent' ? formatFixed(100 * value, this.decimals - 2) : formatFixed(value, this.decimals);
  }

  formatScore(score: number): string {
    return this.unit === 'percent' ? formatPercent(score, this.decimals - 2) : this.formatUnitless(score);
  }

  /**
   * Returns the difference of `score` and `reference` as they are displayed, so that the three figures add up.
   * A `pairedDifference` that was measured on fewer folds than the scores is returned unchanged.
   */
  roundDifference(pairedDifference: number, score: number, reference: number): number {
    if (!(Math.abs(score - reference - pairedDifference) < DIFFERENCE_TOLERANCE)) return pairedDifference;
    return this.unit === 'percent'
      ? subtractPercentages(score, reference, this.decimals - 2)
      : subtractRounded(score, reference, this.decimals);
  }

  formatDifference(difference: number): string {
    const differenceText = this.formatUnitless(difference);
    return this.unit === 'percent'
      ? this.localizer.translate(`${differenceText} percentage points`, `${differenceText}个百分点`)
      : differenceText;
  }

  formatBounds({ interval }: Score): string {
    return interval.map((bound) => this.formatUnitless(bound)).join(this.localizer.translate(' to ', ' 至 '));
  }

  /** Formats the confidence interval in parentheses, to be appended to a score or a difference. */
  formatInterval(score: Score): string {
    return this.localizer.translate(
      ` (95% confidence interval ${this.formatBounds(score)})`,
      `（95%置信区间：${this.formatBounds(score)}）`,
    );
  }
}
