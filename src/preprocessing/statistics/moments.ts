import { formatValue } from '../../i18n/format.ts';
import { type MatrixLike, RowSource } from '../../linalg/row-source.ts';
import type { Saved } from '../../utils/serialization.ts';
import {
  booleanValidator,
  createIntegerValidator,
  type OptionSchema,
  validateOptions,
} from '../../utils/validation.ts';
import { createError } from '../errors.ts';
import { type AccumulatedMoments, MomentsAccumulator } from './accumulator.ts';
import { assertNotEmpty } from './limits.ts';
import { deserializeMoments, serializeMoments } from './saved-moments.ts';

export interface MomentsOptions {
  /** Whether to accumulate pairwise co-moments, which column scalers do not need. The default is true. */
  covariance?: boolean;
  reproducible?: boolean;
}

const momentsSchema: OptionSchema<MomentsOptions> = { covariance: booleanValidator, reproducible: booleanValidator };

/** Accumulates the count, means, extremes and co-moments of batches of rows, in memory independent of the row count. */
export class Moments {
  private readonly covariance: boolean;
  private readonly reproducible?: boolean;
  private accumulator?: MomentsAccumulator;

  constructor(options: MomentsOptions = {}) {
    validateOptions('Moments', options, momentsSchema);
    this.covariance = options.covariance ?? true;
    this.reproducible = options.reproducible;
  }

  /** The number of rows added. */
  get count(): number {
    return this.accumulator?.rowCount ?? 0;
  }

  /** The number of columns; 0 before the first row is added. */
  get cols(): number {
    return this.accumulator?.cols ?? 0;
  }

  get mean(): Float64Array {
    return this.getAccumulated('Moments.mean').sums.mean.slice();
  }

  get min(): Float64Array {
    return this.getAccumulated('Moments.min').sums.min.slice();
  }

  get max(): Float64Array {
    return this.getAccumulated('Moments.max').sums.max.slice();
  }

  /** Each column's variance. As in `covariance`, ddof is 1 by default. */
  variance(options: { ddof?: number } = {}): Float64Array {
    const caller = 'Moments.variance';
    validateOptions(caller, options, { ddof: createIntegerValidator(0) });
    const { sumsOfSquares, scaleFactors, rowCount } = this.getAccumulated(caller).sums;
    const divisor = getDegreesOfFreedom(rowCount, options.ddof ?? 1);
    return sumsOfSquares.map((sum, j) => sum / divisor / scaleFactors[j] / scaleFactors[j]);
  }

  /** Adds the rows of `batch`. If it throws, the state is unchanged. */
  add(batch: MatrixLike): this {
    const source = new RowSource(batch, 'Moments.add', 'batch');
    if (source.rows === 0) return this;
    assertNotEmpty(source);
    return this.updateAccumulator(source.caller, source.cols, (accumulator) => accumulator.addBatch(source));
  }

  /** Adds the moments of `other`, without modifying it. */
  merge(other: Moments): this {
    const caller = 'Moments.merge';
    if (!(other instanceof Moments)) {
      throw createError('mergeArgumentNotMoments', { caller, actual: formatValue(other) });
    }
    const otherAccumulator = other.accumulator;
    if (!otherAccumulator) return this;
    if (this.covariance) other.assertHasCovariance(caller);
    return this.updateAccumulator(caller, other.cols, (accumulator) => accumulator.merge(otherAccumulator));
  }

  toJSON(): Saved {
    const { covariance, reproducible, cols } = this;
    return serializeMoments({ covariance, reproducible, cols, ...this.accumulator?.getMoments() });
  }

  /** Deserializes the result of `toJSON`, or its JSON text. */
  static fromJSON(json: Saved | string): Moments {
    const { covariance, reproducible, cols, rows, sums } = deserializeMoments(json);
    const moments = new Moments({ covariance, reproducible });
    if (rows) moments.add({ rows: rows.length / cols, cols, data: rows });
    if (sums) moments.accumulator = new MomentsAccumulator(cols, covariance, reproducible, sums);
    return moments;
  }

  /** @internal */
  getAccumulated(caller: string, needsCovariance = false): AccumulatedMoments {
    if (!this.accumulator) throw createError('momentsEmpty', { caller });
    if (needsCovariance) this.assertHasCovariance(caller);
    return this.accumulator.getMoments();
  }

  private assertHasCovariance(caller: string): void {
    if (!this.covariance) throw createError('momentsLackCovariance', { caller });
  }

  private updateAccumulator(
    caller: string,
    cols: number,
    applyUpdate: (accumulator: MomentsAccumulator) => void,
  ): this {
    const accumulator = this.accumulator ?? new MomentsAccumulator(cols, this.covariance, this.reproducible);
    if (cols !== accumulator.cols) {
      throw createError('momentsWidthMismatch', { caller, cols, expectedCols: accumulator.cols });
    }
    applyUpdate(accumulator);
    this.accumulator = accumulator;
    return this;
  }
}

export function getDegreesOfFreedom(rowCount: number, ddof: number): number {
  if (rowCount > ddof) return rowCount - ddof;
  throw createError('tooFewRows', { rows: rowCount, ddof });
}

/** Returns the sums and co-moments of `x`, accumulating them if it is a matrix. */
export function toAccumulatedMoments(
  caller: string,
  x: MatrixLike | Moments,
  reproducible?: boolean,
): AccumulatedMoments {
  if (x instanceof Moments) return x.getAccumulated(caller, true);
  const source = new RowSource(x, caller, 'x');
  assertNotEmpty(source);
  const accumulator = new MomentsAccumulator(source.cols, true, reproducible);
  accumulator.addBatch(source);
  return accumulator.getMoments();
}
