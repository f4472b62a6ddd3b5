/** Propagates the storage rounding error of the input values through the preceding steps. */
import { createZeroMatrix, type Matrix } from '../../../linalg/matrix.ts';
import { RowSource } from '../../../linalg/row-source.ts';
import { forEachChunk, getChunkSize } from '../../chunks.ts';
import type { PassGenerator, RankInput, RoundingErrors } from '../../fitting/passes.ts';
import { InputRows } from '../../input/input-rows.ts';
import type { Operation } from '../../pipeline/operations.ts';
import { Pipeline } from '../../pipeline/pipeline.ts';
import { generateArray, norm } from '../../vectors.ts';
import { PrecisionDetector } from './precision-detector.ts';

/** The number of rows that are perturbed to measure the sensitivity of the steps. */
const SAMPLE_ROW_COUNT = 64;

/** `createStoredValuesPass` creates a pass over the values before `operations` are applied. */
export function* measureRounding(
  createStoredValuesPass: RankInput['createPass'],
  operations: Operation[],
  reproducible?: boolean,
): PassGenerator<RoundingErrors> {
  let detectors: PrecisionDetector[] = [];
  const sample: Float64Array[] = [];
  yield createStoredValuesPass({ kind: 'rank' }, (batch) => {
    const row = new Float64Array(batch.cols);
    if (sample.length === 0) detectors = Array.from(row, () => new PrecisionDetector());
    for (let i = 0; i < batch.rows; i++) {
      batch.copyRows(i, 1, row);
      for (let j = 0; j < row.length; j++) detectors[j].addValue(row[j]);
      if (sample.length < SAMPLE_ROW_COUNT) sample.push(row.slice());
    }
  });
  const float32 = Float64Array.from(detectors, (detector) => detector.float32Error);
  const decimal = Float64Array.from(detectors, (detector) => detector.decimalError);
  const thresholds = Float64Array.from(detectors, (detector) => detector.outlierThreshold);
  const typicalRows = thresholds.some(Number.isFinite)
    ? createFilteredInput(createStoredValuesPass, thresholds, operations, reproducible)
    : undefined;
  if (operations.length === 0) return { float32, decimal, typicalRows };

  const pipeline = new Pipeline(operations, detectors.length, reproducible);
  const { rows, cols, data: baseline } = runPipeline(pipeline, sample);
  const propagateErrors = (errors: Float64Array): Float64Array => {
    const { data } = runPipeline(
      pipeline,
      sample.map((row, i) => row.map((value, j) => value + errors[j] * getHashedSign(i, j))),
    );
    const getOutputChanges = (j: number): Float64Array =>
      generateArray(rows, (i) => Math.abs(data[i * cols + j] - baseline[i * cols + j]));
    return generateArray(cols, (j) => norm(getOutputChanges(j)) / Math.sqrt(rows));
  };
  return { float32: propagateErrors(float32), decimal: propagateErrors(decimal), typicalRows };
}

function runPipeline(pipeline: Pipeline, rows: Float64Array[]): Matrix {
  const output = createZeroMatrix(rows.length, pipeline.outputWidth);
  if (rows.length > 0) pipeline.run(new InputRows(rows, { caller: 'fit', name: 'train' }), output);
  return output;
}

/** Returns the rows in which no stored value's magnitude exceeds its column's threshold, after `operations`. */
function createFilteredInput(
  createStoredValuesPass: RankInput['createPass'],
  thresholds: Float64Array,
  operations: Operation[],
  reproducible?: boolean,
): RankInput {
  const cols = thresholds.length;
  const createPassFactory =
    (pipeline: Pipeline): RankInput['createPass'] =>
    (purpose, visitBatch) =>
      createStoredValuesPass(purpose, (batch) =>
        forEachChunk(batch.rows, getChunkSize(batch.rows, cols, 'product'), (startRow, rowCount) => {
          const chunk = new Float64Array(rowCount * cols);
          batch.copyRows(startRow, rowCount, chunk);
          const rows = Array.from({ length: rowCount }, (_, i) => chunk.subarray(i * cols, (i + 1) * cols));
          const retainedRows = rows.filter((row) => row.every((value, j) => Math.abs(value) <= thresholds[j]));
          visitBatch(new RowSource(runPipeline(pipeline, retainedRows), batch.caller, batch.name));
        }),
      );
  return {
    createPass: createPassFactory(new Pipeline(operations, cols, reproducible)),
    measureRounding: () =>
      measureRounding(createPassFactory(new Pipeline([], cols, reproducible)), operations, reproducible),
    reproducible,
  };
}

/** Returns ±1 from a hash of `row` and `column`, so that the perturbations of different columns are uncorrelated. */
function getHashedSign(row: number, column: number): number {
  const hash = Math.imul(row + SAMPLE_ROW_COUNT * column + 1, 0x9e3779b1);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >> 31 || 1;
}
