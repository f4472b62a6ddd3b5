import {
  booleanValidator,
  createArrayValidator,
  createEnumValidator,
  createIntegerValidator,
  createUnionValidator,
  type OptionSchema,
  stringValidator,
  type Validator,
} from '../../utils/validation.ts';
import type { OneHotEncoder } from '../pipeline/stages/encoding.ts';

export interface FitOptions {
  /** Handling of missing numbers: throw (the default), or impute the training mean or median, also in `transform`. */
  missing?: 'error' | 'mean' | 'median';
  /** Adds a 0/1 missing indicator for each column that has a missing value in training. */
  flagMissing?: boolean;
  /** For a matrix, its column names. For a table, the columns to select, in order. They are saved with the fit. */
  columns?: readonly string[];
  /** For records: the columns to encode as categories even if their values are numbers or dates, such as "2.5". */
  text?: readonly string[];
  /** The maximum number of one-hot categories per text column. Other values share one column. The default is 64. */
  maxCategories?: number;
  /** Numeric columns, by name or index, that a step transforms only if its `columns` option lists them. */
  passthrough?: readonly (string | number)[];
  /** Drops a numeric column that is missing in every training row. By default such a column is an error. */
  dropBlank?: boolean;
  /** The indices of the training rows. The default is all rows. Not supported by `fitBatches`. */
  rows?: ArrayLike<number>;
  reproducible?: boolean;
}

export interface InternalFitOptions extends FitOptions {
  /** By column name: encoders that replace those that the fit would create. */
  categoryEncoders?: ReadonlyMap<string, OneHotEncoder>;
}

export function createColumnListValidator(minLength: number): Validator {
  return createArrayValidator(createUnionValidator(stringValidator, createIntegerValidator(0)), minLength);
}

export function createFitSchema(): OptionSchema<Omit<FitOptions, 'rows'>> {
  return {
    missing: createEnumValidator(['error', 'mean', 'median']),
    flagMissing: booleanValidator,
    columns: createArrayValidator(stringValidator),
    text: createArrayValidator(stringValidator, 0),
    maxCategories: createIntegerValidator(1),
    passthrough: createColumnListValidator(0),
    dropBlank: booleanValidator,
    reproducible: booleanValidator,
  };
}
