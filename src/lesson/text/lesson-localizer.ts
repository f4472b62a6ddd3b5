/** Formatting and translation shared by all lesson sections. */

import { formatNumber, formatPercent, subtractPercentages } from '../../i18n/format.ts';
import { type Language, Localizer } from '../../i18n/localizer.ts';
import type { Interval } from '../../metrics/statistics.ts';
import type { InputName } from '../context.ts';
import { type Accuracy, type Contrast, SEED_NOISE_THRESHOLD } from '../contrast.ts';
import type { LessonSettings } from '../run-rounds.ts';

/** A table whose cells are formatted plain text. */
export interface TextTable {
  head: string[];
  rows: string[][];
}

/** The text of one section: a title, an introduction, a table and findings. */
export interface SectionText {
  title: string;
  intro: string;
  table: TextTable;
  /** Sentences generated from the measured values. */
  findings: string[];
}

/** The leading cells of a row, and the contrast from which the remaining cells are formatted. */
export type ContrastRow = [cells: string[], contrast: Contrast];

/** Uses three decimals below 10, to resolve whitened condition numbers near 1. */
export function formatConditionNumber(value: number): string {
  return value < 10 ? value.toFixed(3) : formatNumber(value);
}

export function formatPoints(fraction: number): string {
  return Math.abs(100 * fraction).toFixed(1);
}

/** Returns the difference of the two accuracies as they are displayed, or NaN if `contrast` has no paired run. */
export function getDisplayedDifference({ accuracy, baseline, difference }: Contrast): number {
  return Number.isNaN(difference) ? difference : subtractPercentages(accuracy.mean, baseline.mean);
}

function formatSignedPoints(fraction: number): string {
  return Number.isNaN(fraction) ? '–' : `${fraction < 0 ? '−' : fraction > 0 ? '+' : ''}${formatPoints(fraction)}`;
}

function formatInterval(interval: Interval | null, formatBound: (value: number) => string): string {
  return interval ? ` [${interval.map(formatBound).join(', ')}]` : '';
}

export function toSentenceCase(text: string): string {
  return text.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

export function formatNounCount(n: number, noun: string): string {
  return `${n || 'no'} ${noun}${n === 1 ? '' : 's'}`;
}

/** Removes the `false` entries that conditional findings produce. */
export function filterFindings(...findings: (string | false)[]): string[] {
  return findings.filter((finding) => finding !== false);
}

export class LessonLocalizer extends Localizer {
  readonly settings: LessonSettings;

  constructor(language: Language, settings: LessonSettings) {
    super(language);
    this.settings = settings;
  }

  /** Whether a non-significant `difference` is reported as a tie. A larger one is reported as needing more runs. */
  isSmallDifference(difference: number): boolean {
    return Math.abs(difference) < (this.settings.seeds.length > 1 ? 0.02 : SEED_NOISE_THRESHOLD);
  }

  /** Returns the input's name, for use as a sentence subject or a row label. */
  formatInputName(name: InputName): string {
    const { components } = this.settings;
    return {
      raw: this.translate('raw input', '原始输入'),
      centered: this.translate('centring', '中心化'),
      standardized: this.translate('standardizing', '标准化'),
      pca: this.translate(`PCA whitening (${components})`, `PCA 白化（${components} 维）`),
      zca: this.translate('ZCA whitening', 'ZCA 白化'),
    }[name];
  }

  /** Returns one sentence that compares `subject` with `baseline`. */
  describeContrast(subject: string, baseline: string, contrast: Contrast): string {
    const { verdict, difference } = contrast;
    const differenceText = formatPoints(getDisplayedDifference(contrast));
    const [direction, chineseDirection] = difference > 0 ? ['above', '高'] : ['below', '低'];
    const clause = this.translate(
      `${subject} scored ${differenceText} percentage points ${direction} ${baseline}`,
      `与${baseline}相比，${subject}的准确率${chineseDirection}了${differenceText}个百分点`,
    );
    const definiteSentence = clause + this.translate('.', '。');
    const sentences = {
      higher: definiteSentence,
      lower: definiteSentence,
      same: this.translate(
        `${subject} scored exactly the same as ${baseline}.`,
        `与${baseline}相比，${subject}的准确率没有任何变化。`,
      ),
      unclear: this.isSmallDifference(difference)
        ? this.translate(
            `${subject} came within ${differenceText} percentage points of ${baseline}, a difference that chance could explain.`,
            `与${baseline}相比，${subject}的准确率只差${differenceText}个百分点，可能是随机波动。`,
          )
        : clause +
          this.translate(', though it would take more runs to be sure of that.', '，不过还需要更多次实验才能确定。'),
      diverged: this.translate(
        `${subject} cannot be compared with ${baseline}, because training diverged.`,
        `训练发散了，${subject}的准确率无法与${baseline}比较。`,
      ),
    };
    return toSentenceCase(sentences[verdict]);
  }

  formatAccuracy({ mean, interval, diverged }: Accuracy, withInterval = true): string {
    if (Number.isNaN(mean)) return this.translate('diverged', '发散');
    const divergenceNote = diverged > 0 ? this.translate(` (${diverged} diverged)`, `（${diverged} 次发散）`) : '';
    return `${formatPercent(mean)}${withInterval ? formatInterval(interval, formatPoints) : ''}${divergenceNote}`;
  }

  formatDifference(contrast: Contrast): string {
    return `${formatSignedPoints(getDisplayedDifference(contrast))}${formatInterval(contrast.interval, formatSignedPoints)}`;
  }

  /** `head` names the leading cells, then the contrast's input, then its baseline. */
  createContrastTable(head: string[], rows: ContrastRow[]): TextTable {
    return {
      head: [...head, this.translate('difference', '差值')],
      rows: rows.map(([cells, contrast]) => [
        ...cells,
        this.formatAccuracy(contrast.accuracy),
        this.formatAccuracy(contrast.baseline, false),
        this.formatDifference(contrast),
      ]),
    };
  }
}
