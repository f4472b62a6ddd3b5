/** Encodes a label column and infers whether the task is classification or regression. */

import type { Label } from '../../ensemble/index.ts';
import { isPlainNumber } from '../../io/cells.ts';
import type { ClassSize, Task } from '../../model-selection/search/data-description.ts';
import { createError } from '../errors.ts';

/** Above this many distinct values, numbers are treated as continuous and text may be a group id. */
export const MAX_LOW_CARDINALITY = 20;
/** Each class needs rows in the training, validation and test sets. */
export const MIN_CLASS_SIZE = 5;
export const MAX_CLASS_COUNT = 5000;
/** If at least this fraction of the labels is non-numeric, all labels are class names. */
const MAX_NON_NUMERIC_FRACTION = 0.1;

/** Each row's label as a class code and as a number, because the task is known only after the last row. */
export interface LabelColumn {
  /** Indices into `LabelEncoder.distinctLabels`; −1 for a missing label. */
  codes: Int32Array;
  /** NaN for a missing or non-numeric label. */
  numbers: Float64Array;
}

/** Encodes and counts labels across batches. Stops adding labels past `MAX_CLASS_COUNT`, which bounds its memory. */
export class LabelEncoder {
  readonly name: string;
  /** The distinct labels in their source spelling. `counts` holds the row count of each. */
  readonly distinctLabels: Label[] = [];
  readonly counts: number[] = [];
  missingCount = 0;
  private presentCount = 0;
  private nonNumericCount = 0;
  private firstNonNumeric?: { value: string; row: number };
  private readonly codeByKey = new Map<string, number>();
  private readonly isDeclaredText: boolean;

  constructor(name: string, isDeclaredText = false) {
    this.name = name;
    this.isDeclaredText = isDeclaredText;
  }

  /** Numeric `labels` are in canonical form. `rawLabels` holds their source text, such as "007" or "1.0". */
  addBatch(labels: readonly (Label | null)[], rawLabels?: readonly string[]): LabelColumn {
    const codes = new Int32Array(labels.length).fill(-1);
    const numbers = new Float64Array(labels.length).fill(Number.NaN);
    labels.forEach((label, i) => {
      if (label === null) {
        this.missingCount++;
        return;
      }
      this.presentCount++;
      const text = String(label);
      if (isPlainNumber(text) && Number.isFinite(Number(text))) numbers[i] = Number(text);
      else if (this.nonNumericCount++ === 0)
        this.firstNonNumeric = { value: text, row: this.presentCount + this.missingCount };
      if (!this.codeByKey.has(text) && this.distinctLabels.length <= MAX_CLASS_COUNT) {
        this.codeByKey.set(text, this.distinctLabels.push(rawLabels?.[i] ?? label) - 1);
        this.counts.push(0);
      }
      codes[i] = this.codeByKey.get(text) ?? MAX_CLASS_COUNT;
      this.counts[codes[i]]++;
    });
    return { codes, numbers };
  }

  /**
   * Regression if the labels are high-cardinality and nearly all numeric. In a very small file, high cardinality means
   * more distinct values than half the rows. Undefined if the labels could also be integer class codes, or are few
   * numbers of which one is too rare to be a class, as the largest counts are.
   */
  get inferredTask(): Task | undefined {
    const hasHighCardinality =
      this.distinctLabels.length > Math.min(MAX_LOW_CARDINALITY, Math.max(2, this.presentCount / 2));
    if (this.isDeclaredText || this.nonNumericCount >= MAX_NON_NUMERIC_FRACTION * this.presentCount)
      return 'classification';
    if (!hasHighCardinality) {
      const hasRareNumber = this.nonNumericCount === 0 && this.counts.some((count) => count < MIN_CLASS_SIZE);
      return hasRareNumber && this.counts.length > 2 ? undefined : 'classification';
    }
    return this.resemblesClassCodes ? undefined : 'regression';
  }

  /** Whether the labels are nearly consecutive integers of similar frequency, with at least 5 rows each on average. */
  private get resemblesClassCodes(): boolean {
    const numbers = this.keys.map(Number).sort((a, b) => a - b);
    const meanClassSize = this.presentCount / numbers.length;
    const absentCount = numbers[numbers.length - 1] - numbers[0] + 1 - numbers.length;
    const rareCount = this.counts.filter((size) => size < meanClassSize / 3).length;
    return numbers.every(Number.isInteger) && meanClassSize >= 5 && absentCount + rareCount <= numbers.length / 10;
  }

  /** The canonical text of each label, indexed by code. It identifies the label across data sets. */
  get keys(): string[] {
    return [...this.codeByKey.keys()];
  }

  /** Returns the name and row count of each class in `codes`, largest first. */
  getClassSizes(codes: readonly number[] = [...this.distinctLabels.keys()]): ClassSize[] {
    return codes
      .map((code) => ({ name: String(this.distinctLabels[code]), rows: this.counts[code] }))
      .sort((a, b) => b.rows - a.rows || (a.name < b.name ? -1 : 1));
  }

  /** All codes in ascending label order, which is numeric if every label is a number. */
  get sortedCodes(): number[] {
    const keys = this.keys.map((key) => (this.nonNumericCount === 0 ? Number(key) : key));
    return [...keys.keys()].sort((a, b) => (keys[a] < keys[b] ? -1 : Number(keys[a] > keys[b])));
  }

  assertNumeric(): void {
    if (this.firstNonNumeric) throw createError('labelIsNoQuantity', { column: this.name, ...this.firstNonNumeric });
  }

  /** Returns `requestedTask`, or else the inferred task. Throws if the labels do not support it. */
  resolveTask(requestedTask?: Task): Task {
    const { name: column, distinctLabels } = this;
    if (distinctLabels.length === 0) throw createError('labelNeverGiven', { column });
    if (distinctLabels.length === 1)
      throw createError('labelNeverVaries', { column, value: String(distinctLabels[0]) });
    const task = requestedTask ?? this.inferredTask;
    if (task !== 'regression' && distinctLabels.length > MAX_CLASS_COUNT) {
      throw createError('tooManyClasses', { column, limit: MAX_CLASS_COUNT });
    }
    if (!task) throw createError('classesOrQuantity', { column, values: distinctLabels.length });
    if (task === 'regression') this.assertNumeric();
    return task;
  }

  /** Classes that differ only in case or whitespace. They may be typos, or distinct like the genotypes "Aa" and "aa". */
  get similarClasses(): string[] {
    const names = this.getClassSizes().map(({ name }) => name);
    const namesByNormalizedName = Map.groupBy(names, (name) => name.toLowerCase().replace(/\s/g, ''));
    return [...namesByNormalizedName.values()].filter((similarNames) => similarNames.length > 1).flat();
  }
}
