import { mlpOptionSchema, NORMALIZATIONS, trainOptionSchema } from '../../../nn/options.ts';
import { createValidator } from '../../../utils/validation.ts';
import {
  createChoiceField,
  createDiscreteSliderField,
  createIntegerField,
  createIntegerRangeValidator,
  createListField,
  createRangeField,
  createRangeValidator,
  createTextField,
  type Field,
} from '../../fields.ts';
import { DRAWN_POINTS_PATTERN, MAX_DRAWN_POINTS } from './drawn-points.ts';

/** The play button trains to this epoch, unless the `epoch` setting is later. */
export const DEFAULT_EPOCH_COUNT = 300;
export const MAX_LAYER_COUNT = 6;
export const MAX_UNIT_COUNT = 12;

const METHODS = ['none', 'center', 'min-max', 'standardize', 'pca', 'pca-whiten', 'zca'] as const;

const drawnPointsValidator = createValidator(
  [
    `at most ${MAX_DRAWN_POINTS} points, each the class a or b followed by x and y from 00 to 99, as in a2575b7525`,
    `至多 ${MAX_DRAWN_POINTS} 个点，每个点由类别 a 或 b 以及 00 到 99 的 x、y 坐标组成，例如 a2575b7525`,
  ],
  (value) => typeof value === 'string' && DRAWN_POINTS_PATTERN.test(value),
);

export const playgroundFields = {
  shape: createChoiceField('moons', ['blobs', 'moons', 'circles', 'xor', 'spirals', 'drawn']),
  drawn: createTextField('', drawnPointsValidator),
  noise: createRangeField(0.05, 0, 0.3, 0.01, createRangeValidator(0, 10)),
  shift: createDiscreteSliderField(3, [0, 1, 2, 3, 5, 10, 30], createRangeValidator(-1e6, 1e6)),
  stretch: createDiscreteSliderField(5, [1, 2, 3, 5, 10, 25, 100], createRangeValidator(1e-6, 1e6)),
  angle: createRangeField(30, -90, 90, 5),
  inputA: createChoiceField('none', METHODS),
  inputB: createChoiceField('zca', METHODS),
  features: createChoiceField('plain', ['plain', 'squares']),
  shown: createChoiceField('train', ['train', 'test']),
  units: createListField([6, 4], createIntegerRangeValidator(1, MAX_UNIT_COUNT), 0, MAX_LAYER_COUNT),
  init: { ...createChoiceField('xavier', ['xavier']), validator: mlpOptionSchema.init } as Field<
    'xavier' | 'he' | number
  >,
  normalization: createChoiceField('none', NORMALIZATIONS),
  dropout: createDiscreteSliderField(0, [0, 0.1, 0.2, 0.5], mlpOptionSchema.dropout),
  batch: createDiscreteSliderField(20, [2, 5, 10, 20, 50, 200], trainOptionSchema.batchSize),
  decay: createDiscreteSliderField(0, [0, 0.001, 0.003, 0.01, 0.03, 0.1], trainOptionSchema.weightDecay),
  epoch: createIntegerField(0, 0, 5000),
};

/** The settings that affect training. */
// biome-ignore format: the data, the networks, the training
export const TRAINING_SETTING_NAMES = [
  'seed', 'shape', 'drawn', 'noise', 'shift', 'stretch', 'angle', 'features', 'inputA', 'inputB',
  'units', 'activation', 'init', 'normalization', 'dropout',
  'optimizer', 'rate', 'batch', 'decay',
] as const;
