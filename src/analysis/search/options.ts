import type { Outline, Preprocessing } from '../../model-selection/search/comparison.ts';
import type { Task } from '../../model-selection/search/data-description.ts';
import {
  booleanValidator,
  createArrayValidator,
  createEnumValidator,
  createIntegerValidator,
  createNumberValidator,
  createUnionValidator,
  createValidator,
  functionValidator,
  type OptionSchema,
  objectValidator,
  positiveNumberValidator,
  stringValidator,
} from '../../utils/validation.ts';
import type { Data } from '../columns/input-conversion.ts';
import { type SharedOptions, sharedOptionSchema } from '../options.ts';

export interface CompareOptions extends SharedOptions {
  /** A separate test set, used instead of holding out 20% of the data. Columns are matched by name. */
  test?: Data;
  /** The group column: rows with equal values share a fold. Defaults to an id column with repeats; false disables it. */
  group?: string | false;
  /** The time column for time-series splits. Defaults to the date column with few missing values; false disables it. */
  time?: string | false;
  /** By default, a numeric label with over 20 values means regression. */
  task?: Task;
  /** Trains on regression labels that would be excluded as mistyped. */
  keepOutliers?: boolean;
  /** Steps or pipelines. The default is none, standardize, min-max, quantile, bins, zca, zca-cor, and two more for images. */
  methods?: readonly Preprocessing[];
  /** Learning rates for Adam. The default is three rates for small data and one otherwise. */
  learningRates?: readonly number[];
  /** The maximum number of steps per network. The default depends on the data size. */
  steps?: number;
  /** Seeds the split, the folds and the initial weights. The default is 1. */
  seed?: number;
  /** Called once, before any training. */
  onPlan?: (outline: Outline) => void;
}

const columnOrFalseValidator = createUnionValidator(
  stringValidator,
  createValidator(['false', 'false'], (value) => value === false),
);

export const compareOptionSchema: OptionSchema<CompareOptions> = {
  test: objectValidator,
  group: columnOrFalseValidator,
  time: columnOrFalseValidator,
  task: createEnumValidator(['classification', 'regression']),
  keepOutliers: booleanValidator,
  methods: createArrayValidator(createUnionValidator(stringValidator, objectValidator)),
  learningRates: createArrayValidator(positiveNumberValidator),
  steps: createIntegerValidator(1),
  seed: createNumberValidator(
    ['an integer from 0 to 4294967295', '0 到 4294967295 之间的整数'],
    (value) => value === value >>> 0,
  ),
  onPlan: functionValidator,
  ...sharedOptionSchema,
};
