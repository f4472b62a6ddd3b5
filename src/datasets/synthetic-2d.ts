/** Two-dimensional classification datasets for plotting decision boundaries. Coordinates lie approximately in [−1, 1]. */

import { createZeroMatrix } from '../linalg/matrix.ts';
import { Random, seedValidator } from '../runtime/random.ts';
import {
  createIntegerValidator,
  defineOptionSchema,
  nonNegativeNumberValidator,
  type OptionSchema,
  validateOptions,
} from '../utils/validation.ts';
import type { LabeledData } from './labeled-data.ts';

export interface Dataset2dOptions {
  /** Random seed. Default: 1. */
  seed?: number;
  /** Number of training points. Default: 200. */
  train?: number;
  /** Number of test points. Default: 200. */
  test?: number;
  /** Standard deviation of the Gaussian noise added to each coordinate. Default: 0.05. */
  noise?: number;
}

export interface MulticlassDataset2dOptions extends Dataset2dOptions {
  /** Number of classes. Default: 2. */
  classes?: number;
}

export interface TrainTestData {
  train: LabeledData;
  test: LabeledData;
}

type Point = [number, number];

/** Samples one noise-free point of class `label`. */
type PointSampler = (label: number, random: Random, classCount: number) => Point;

const DATASET_2D_OPTION_SCHEMA: OptionSchema<Dataset2dOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  seed: seedValidator,
  train: createIntegerValidator(1),
  test: createIntegerValidator(0),
  noise: nonNegativeNumberValidator,
}));

const MULTICLASS_OPTION_SCHEMA: OptionSchema<MulticlassDataset2dOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  ...DATASET_2D_OPTION_SCHEMA,
  classes: createIntegerValidator(2),
}));

/** Converts polar coordinates (angle 2π × `turns`) with a power series, because `Math.sin` differs between JavaScript engines. */
export function toCartesian(radius: number, turns: number): Point {
  const angle = 2 * Math.PI * (turns - Math.round(turns));
  let [x, y] = [1, 0];
  // Horner's rule for exp(i·angle).
  for (let k = 30; k > 0; k--) [x, y] = [1 - (y * angle) / k, (x * angle) / k];
  return [radius * x, radius * y];
}

function generateDataset(
  datasetName: string,
  options: MulticlassDataset2dOptions,
  optionSchema: OptionSchema<Dataset2dOptions>,
  samplePoint: PointSampler,
): TrainTestData {
  validateOptions(datasetName, options, optionSchema);
  const { seed = 1, train = 200, test = 200, noise = 0.05, classes = 2 } = options;
  const generateSplit = (splitName: string, sampleCount: number): LabeledData => {
    const random = new Random(seed).deriveStream(datasetName).deriveStream(splitName);
    const x = createZeroMatrix(sampleCount, 2);
    const y = Int32Array.from({ length: sampleCount }, (_, i) => i % classes);
    for (const [i, label] of y.entries()) {
      x.data.set(
        samplePoint(label, random, classes).map((coordinate) => coordinate + noise * random.nextNormal()),
        2 * i,
      );
    }
    return { x, y };
  };
  return { train: generateSplit('train', train), test: generateSplit('test', test) };
}

/** Isotropic Gaussian clusters, evenly spaced on a circle. */
export function blobs(options: MulticlassDataset2dOptions = {}): TrainTestData {
  return generateDataset('blobs', options, MULTICLASS_OPTION_SCHEMA, (label, random, classCount) => {
    const [x, y] = toCartesian(0.6, 1 / 8 + label / classCount);
    const clusterStd = 0.4 / classCount;
    return [x + clusterStd * random.nextNormal(), y + clusterStd * random.nextNormal()];
  });
}

/** Concentric circles centered at the origin. Class 0 is the outermost. */
export function circles(options: MulticlassDataset2dOptions = {}): TrainTestData {
  return generateDataset('circles', options, MULTICLASS_OPTION_SCHEMA, (label, random, classCount) =>
    toCartesian(0.9 * (1 - label / classCount), random.nextUniform()),
  );
}

/** Uniform points in four quadrants, with a margin along each axis. Class 1 has coordinates of opposite sign. */
export function xor(options: Dataset2dOptions = {}): TrainTestData {
  return generateDataset('xor', options, DATASET_2D_OPTION_SCHEMA, (label, random) => {
    const sign = random.nextUniform() < 0.5 ? -1 : 1;
    const sampleMagnitude = (): number => 0.1 + 0.8 * random.nextUniform();
    return [sign * sampleMagnitude(), (label ? -sign : sign) * sampleMagnitude()];
  });
}

/** Two interleaving half circles. */
export function moons(options: Dataset2dOptions = {}): TrainTestData {
  return generateDataset('moons', options, DATASET_2D_OPTION_SCHEMA, (label, random) => {
    const [x, y] = toCartesian(0.6, random.nextUniform() / 2);
    return label ? [0.3 - x, 0.15 - y] : [x - 0.3, y - 0.15];
  });
}

/** One spiral arm of 1.5 revolutions per class. */
export function spirals(options: MulticlassDataset2dOptions = {}): TrainTestData {
  return generateDataset('spirals', options, MULTICLASS_OPTION_SCHEMA, (label, random, classCount) => {
    // The square root makes the density approximately uniform in arc length.
    const armPosition = Math.sqrt(random.nextUniform());
    return toCartesian(0.05 + 0.9 * armPosition, 1.5 * armPosition + label / classCount);
  });
}
