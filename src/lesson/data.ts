/** Validates the lesson's `data` option and produces a train/test split for each seed. */

import { gatherMatrix } from '../data/data-frame.ts';
import { glyphs } from '../datasets/glyphs.ts';
import { copyFiniteMatrix, type LabeledData } from '../datasets/labeled-data.ts';
import { formatValue } from '../i18n/format.ts';
import type { MatrixLike } from '../linalg/matrix.ts';
import { RowSource } from '../linalg/row-source.ts';
import { isClassIndex } from '../model-selection/experiment/snapshot.ts';
import { groupRecurringRows, hashRows } from '../model-selection/row-groups.ts';
import { Random, seedValidator } from '../runtime/random.ts';
import { createInt32Range } from '../utils/index-arrays.ts';
import { objectValidator, validateOption, validateOptions } from '../utils/validation.ts';
import { createError } from './errors.ts';
import { lessonProtocol } from './protocol.ts';

export const CALLER = 'runLesson';

/** Images, or any other rows of numbers, and the class index of each. */
export interface Images {
  x: MatrixLike;
  y: ArrayLike<number>;
}

export interface ImageSplit {
  train: Images;
  test: Images;
}

/** The glyphs; a dataset to split randomly per seed; a fixed split; or a function that returns each seed's split. */
export type LessonData = 'glyphs' | Images | ImageSplit | ((seed: number) => ImageSplit);

export interface LessonSplit {
  train: LabeledData;
  /** `groups` identifies test rows shared between seeds, so that intervals count each row once. */
  test: LabeledData & { groups?: Int32Array };
}

const MIN_TRAIN_ROW_COUNT = 4;

function readImages(images: Images, name: string, minRowCount: number): LabeledData {
  // Accept the `groups` field that `lessonSplit` returns. It is ignored and recomputed from the rows.
  validateOptions<LessonSplit['test']>(
    `${CALLER}: ${name}`,
    images as LabeledData,
    { x: objectValidator, y: objectValidator, groups: objectValidator },
    ['x', 'y'],
  );
  const source = new RowSource(images.x, CALLER, `${name}.x`);
  const { rows, cols } = source;
  if (rows < minRowCount || cols < 2) {
    throw createError('lessonDataTooSmall', { caller: CALLER, name, rows, cols, minRows: minRowCount });
  }
  if (images.y.length !== rows) {
    throw createError('lessonLabelCountMismatch', { caller: CALLER, name, rows, labelCount: images.y.length });
  }
  const y = Int32Array.from(images.y, (label, rowIndex) => {
    if (isClassIndex(label)) return label;
    throw createError('lessonLabelInvalid', { caller: CALLER, name, actual: formatValue(label), row: rowIndex });
  });
  return { x: copyFiniteMatrix(source), y };
}

function readSplit(split: ImageSplit): LessonSplit {
  validateOptions(`${CALLER}: data`, split, { train: objectValidator, test: objectValidator }, ['train', 'test']);
  const train = readImages(split.train, 'train', MIN_TRAIN_ROW_COUNT);
  const test = readImages(split.test, 'test', 1);
  if (test.x.cols !== train.x.cols) {
    throw createError('lessonColumnCountMismatch', { caller: CALLER, trainCols: train.x.cols, testCols: test.x.cols });
  }
  return { train, test };
}

/** Samples `trainRows` and `testRows` rows. A smaller dataset is split entirely, in the same proportion. */
function splitRandomly({ x, y }: LabeledData, seed: number): LessonSplit {
  const { trainRows, testRows } = lessonProtocol;
  const rowIndices = new Random(seed)
    .deriveStream('lesson')
    .shuffle(createInt32Range(0, x.rows))
    .subarray(0, trainRows + testRows);
  const trainRowCount = Math.round((rowIndices.length * trainRows) / (trainRows + testRows));
  const selectRows = (indices: Int32Array): LabeledData => ({
    x: gatherMatrix(x, indices),
    y: indices.map((rowIndex) => y[rowIndex]),
  });
  return {
    train: selectRows(rowIndices.subarray(0, trainRowCount)),
    test: { ...selectRows(rowIndices.subarray(trainRowCount)), groups: rowIndices.slice(trainRowCount) },
  };
}

/** Validates `data` once, and returns a function from a seed to its split. */
export function createSplitter(data: LessonData): (seed: number) => LessonSplit {
  if (data === 'glyphs')
    return (seed) => glyphs({ seed, train: lessonProtocol.trainRows, test: lessonProtocol.testRows });
  if (typeof data === 'function') return (seed) => readSplit(data(seed));
  validateOption(CALLER, 'data', data, objectValidator);
  if ('train' in data) {
    const { train, test } = readSplit(data);
    return () => ({ train, test: { ...test, groups: createInt32Range(0, test.x.rows) } });
  }
  const images = readImages(data, 'data', 3 * MIN_TRAIN_ROW_COUNT);
  return (seed) => splitRandomly(images, seed);
}

/** Sets `test.groups` from row hashes. Must run before any perturbation, after which shared rows no longer match. */
export async function groupSharedTestRows(splits: LessonSplit[], signal?: AbortSignal): Promise<void> {
  const rowHashes: Float64Array[] = [];
  for (const { test } of splits) rowHashes.push(await hashRows(test.x, signal));
  for (const [i, groups] of groupRecurringRows(rowHashes)?.entries() ?? []) splits[i].test.groups = groups;
}

/** Returns the train/test split that the lesson uses for `seed`. */
export function lessonSplit(data: LessonData, seed: number): LessonSplit {
  validateOption('lessonSplit', 'seed', seed, seedValidator);
  return createSplitter(data)(seed);
}
