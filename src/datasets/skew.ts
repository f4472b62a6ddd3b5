import type { Matrix, MatrixLike } from '../linalg/matrix.ts';
import { RowSource } from '../linalg/row-source.ts';
import {
  createIntegerValidator,
  type OptionSchema,
  positiveNumberValidator,
  validateOptions,
} from '../utils/validation.ts';
import { copyFiniteMatrix } from './labeled-data.ts';

export interface SkewOptions {
  /** Multiplier of the scaled columns. Default: 25. */
  factor?: number;
  /** Stride between scaled columns. Default: 3. */
  every?: number;
}

const SKEW_OPTION_SCHEMA: OptionSchema<SkewOptions> = {
  factor: positiveNumberValidator,
  every: createIntegerValidator(1),
};

/** Returns an ill-conditioned copy of `x`: columns 0, `every`, 2·`every`, … are multiplied by `factor`. */
export function skew(x: MatrixLike, options: SkewOptions = {}): Matrix {
  validateOptions('skew', options, SKEW_OPTION_SCHEMA);
  const { factor = 25, every = 3 } = options;
  const source = new RowSource(x, 'skew', 'x');
  const result = copyFiniteMatrix(source);
  const { rows, cols, data } = result;
  for (let i = 0; i < rows; i++) {
    for (let offset = i * cols; offset < (i + 1) * cols; offset += every) {
      const value = data[offset] * factor;
      if (!Number.isFinite(value))
        throw source.createNonFiniteError(data[offset], offset, [
          'The scaled value overflows float64. Use a smaller factor.',
          '缩放后的值超出了 float64 的范围。请减小 factor。',
        ]);
      data[offset] = value;
    }
  }
  return result;
}
