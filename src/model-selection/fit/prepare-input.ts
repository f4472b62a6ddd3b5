/** Fits a candidate's preprocessing on the training rows of a split, and creates the loaders of its rows. */
import { type DataFrame, gatherMatrix, isDataFrame } from '../../data/data-frame.ts';
import { listColumns } from '../../data/frame-columns.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { fitRows } from '../../preprocessing/fit.ts';
import { checkSteps, fit, type Preprocessor } from '../../preprocessing/index.ts';
import { countOccurrences, getIndexBound } from '../../utils/index-arrays.ts';
import { createError } from '../errors.ts';
import { type DataChunk, DataLoader } from './data-loader.ts';
import { appendRelevanceStage, fitRelevances, scaleColumns } from './relevance.ts';
import { TargetEncoder } from './target-encoder.ts';
import type { Dataset, PreprocessingSpec, Split, TrainFunction } from './types.ts';

/** More rows would have a negligible effect on a mean, covariance or quantile. */
const MAX_FIT_ROWS = 100_000;

export interface PreparedInput {
  preprocessor: Preprocessor;
  targetScaler?: Preprocessor;
  outputCount: number;
  /** The training row count of each class. Undefined for regression. */
  classSizes?: Int32Array;
  train: DataLoader;
  validation?: DataLoader;
  /** The transformed features of the test rows. */
  testX?: Matrix;
}

/** Returns the first `MAX_FIT_ROWS` rows, and each later row with a new category or a column's first missing value. */
function sampleFitRows(frame: DataFrame, rowIndices: Int32Array): Int32Array {
  if (rowIndices.length <= MAX_FIT_ROWS) return rowIndices;
  const columns = listColumns(frame);
  const seenValues = columns.map(({ categories = [] }) => new Uint8Array(categories.length + 1));
  return rowIndices.filter((row, i) => {
    let isSelected = i < MAX_FIT_ROWS;
    for (let j = 0; j < columns.length; j++) {
      const value = columns[j].getValue(row);
      const slot = Number.isNaN(value) ? 0 : columns[j].categories ? value + 1 : -1;
      if (slot < 0 || seenValues[j][slot]) continue;
      seenValues[j][slot] = 1;
      isSelected = true;
    }
    return isSelected;
  });
}

/** Test rows must not affect training, including the number of classes. */
function countTrainingClasses({ y, classCount }: Dataset, { trainIndices, validationIndices }: Split): Int32Array {
  const [trainClasses, validationClasses] = [trainIndices, validationIndices ?? new Int32Array()].map((rowIndices) =>
    rowIndices.map((row) => y.data[row]),
  );
  return countOccurrences(
    trainClasses,
    classCount ?? Math.max(2, getIndexBound(trainClasses), getIndexBound(validationClasses)),
  );
}

export async function prepareInput(
  dataset: Dataset,
  split: Split,
  spec: PreprocessingSpec,
  trainNetwork: TrainFunction,
): Promise<PreparedInput> {
  const { x, y, metric } = dataset;
  const { trainIndices, validationIndices, testIndices } = split;
  const { reproducible } = spec.options;
  const targetEncoder = spec.targetEncodedColumns?.length
    ? new TargetEncoder(dataset as Dataset<DataFrame>, trainIndices, spec.targetEncodedColumns)
    : undefined;
  const preprocessor = fitRows(x, checkSteps(spec.steps), {
    ...spec.options,
    dropBlank: true,
    rows: spec.limitsMemory && isDataFrame(x) ? sampleFitRows(x, trainIndices) : trainIndices,
    categoryEncoders: targetEncoder?.categoryEncoders,
  });
  if (preprocessor.outputWidth === 0) throw createError('noPreprocessedColumns', {});
  const classSizes = metric === 'r2' ? undefined : countTrainingClasses(dataset, split);
  const outputCount = classSizes?.length ?? y.cols;
  const targetScaler =
    spec.standardizesTargets && !classSizes ? fit(y, 'standardize', { rows: trainIndices, reproducible }) : undefined;

  let relevances: Float64Array | undefined;
  const transformRows = (rows: Int32Array, isTraining: boolean): Matrix => {
    const features = preprocessor.transform(x, { rows });
    if (isTraining) targetEncoder?.writeOutOfFoldEncodings(features, rows, preprocessor.outputOrigins);
    return relevances ? scaleColumns(features, relevances) : features;
  };
  const createLoader = (rowIndices: Int32Array, isTraining: boolean): DataLoader => {
    const rowWidth = Math.max(preprocessor.outputWidth, preprocessor.inputWidth, isTraining ? 0 : outputCount);
    const loadChunk = (rows: Int32Array): DataChunk => ({
      x: transformRows(rows, isTraining),
      y: targetScaler?.transform(y, { rows }) ?? gatherMatrix(y, rows),
    });
    return new DataLoader(rowIndices, spec.limitsMemory ? rowWidth : 0, loadChunk);
  };
  if (spec.scalesByRelevance) {
    const probeOptions = { outputCount, loss: classSizes ? 'cross-entropy' : 'mse', reproducible } as const;
    relevances = await fitRelevances(createLoader(trainIndices, true).getChunk(), probeOptions, trainNetwork);
  }
  return {
    preprocessor: relevances ? appendRelevanceStage(preprocessor, relevances) : preprocessor,
    targetScaler,
    outputCount,
    classSizes,
    train: createLoader(trainIndices, true),
    validation: validationIndices && createLoader(validationIndices, false),
    testX: testIndices && transformRows(testIndices, false),
  };
}
