import {
  createDiscreteSliderField,
  createIntegerRangeValidator,
  createRangeField,
  createRangeValidator,
} from '../../fields.ts';

export const layersFields = {
  depth: createRangeField(8, 2, 12, 1, createIntegerRangeValidator(2, 30)),
  inputSkew: createDiscreteSliderField(25, [1, 2, 5, 10, 25, 50, 100], createRangeValidator(1e-6, 1e6)),
  code: createRangeField(3, 1, 6, 1, createIntegerRangeValidator(1, 16)),
};

/** Number of units per hidden layer. */
export const LAYER_WIDTH = 32;
/** Training options of `compareNormalizations`. */
export const TRAINING_OPTIONS = { epochs: 20, batchSize: 50 };
export const COMPARED_METHODS = ['none', 'standardize', 'zca'] as const;
