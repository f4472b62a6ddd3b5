/** Validates samples and copies them for the workers. The copy is synchronous, so later mutations have no effect. */

import type { DataFrame } from '../../data/data-frame.ts';
import { createSharedMatrix, DataFrameBuilder } from '../../data/frame-builder.ts';
import { assertRecordKeys, convertRecords } from '../../data/records.ts';
import type { Matrix, MatrixLike } from '../../linalg/matrix.ts';
import { RowSource } from '../../linalg/row-source.ts';
import { createTargetSource } from '../../nn/example-source.ts';
import { isRecords, type Records } from '../../preprocessing/index.ts';
import type { SpheringError } from '../../utils/sphering-error.ts';
import { objectValidator, validateOption, validateOptions } from '../../utils/validation.ts';
import { createError } from '../errors.ts';
import type { Dataset } from '../fit/types.ts';
import { CALLER, type ExperimentConfig } from './config.ts';
import type { SampleSplit, Samples } from './spec.ts';

export interface DataSnapshot {
  dataset: Dataset;
  /** The training and the test rows, or the one set of rows to cross-validate. */
  parts: { rowCount: number; groups?: unknown[] }[];
}

type NamedSamples = [name: string, samples: Samples];

const MAX_CLASS_COUNT = 100_000;

export function isClassIndex(value: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < MAX_CLASS_COUNT;
}

/** Concatenates `sources` vertically. Values are validated here, so that errors report the caller's row indices. */
function concatSources(
  sources: RowSource[],
  isValid: (value: number) => boolean,
  createValueError: (source: RowSource, value: number, index: number) => SpheringError,
): Matrix {
  const [{ cols, name }] = sources;
  const result = createSharedMatrix(
    sources.reduce((rowCount, source) => rowCount + source.rows, 0),
    cols,
  );
  let offset = 0;
  for (const source of sources) {
    if (source.rows * source.cols === 0) {
      throw createError('emptySamples', { caller: CALLER, argument: source.name, shape: source.shape });
    }
    if (source.cols !== cols) {
      const widths = { expected: cols, actual: source.cols };
      throw createError('sampleWidthMismatch', { caller: CALLER, argument: source.name, reference: name, ...widths });
    }
    const destination = result.data.subarray(offset, offset + source.rows * cols);
    source.copyRows(0, source.rows, destination);
    for (let i = 0; i < destination.length; i++)
      if (!isValid(destination[i])) throw createValueError(source, destination[i], i);
    offset += destination.length;
  }
  return result;
}

/** Infers the column types from the training records. */
function readRecords([trainRecords, testRecords]: Records[], imputesMissing: boolean): DataFrame {
  const trainFrame = convertRecords(trainRecords);
  const builder = new DataFrameBuilder(trainFrame.schema).addBatch(trainFrame);
  if (testRecords) {
    const names = trainFrame.schema.map(({ name }) => name);
    assertRecordKeys(testRecords, names, imputesMissing ? names : []);
    builder.addBatch(convertRecords(testRecords, trainFrame.schema));
  }
  return builder.buildFrame();
}

function readFeatures(
  parts: NamedSamples[],
  { fitOptions: { passthrough, missing = 'error' } }: ExperimentConfig,
): Dataset['x'] {
  const tables = parts.map(([, { x }]) => x);
  if (tables.every(isRecords)) return readRecords(tables, missing !== 'error');
  const sources = parts.map(([name, { x }]) => new RowSource(x as MatrixLike, CALLER, `${name}.x`));
  const x = concatSources(
    sources,
    (value) => Number.isFinite(value) || (missing !== 'error' && Number.isNaN(value)),
    (source, value, index) =>
      source.createNonFiniteError(
        value,
        index,
        Number.isNaN(value)
          ? ["To impute it, set missing: 'mean'.", "如需填补缺失值，请设置 missing: 'mean'。"]
          : undefined,
      ),
  );
  const outOfRangeColumn = passthrough.find((column) => Number(column) >= x.cols);
  if (outOfRangeColumn !== undefined)
    throw createError('passthroughIndexOutOfRange', { caller: CALLER, column: outOfRangeColumn, maxIndex: x.cols - 1 });
  return x;
}

function readTargets(sources: RowSource[], { metric }: ExperimentConfig): Matrix {
  if (metric === 'r2') {
    return concatSources(sources, Number.isFinite, (source, value, index) => source.createNonFiniteError(value, index));
  }
  const [{ name: argument, cols, shape }] = sources;
  if (cols !== 1) throw createError('classTargetsNotVector', { caller: CALLER, argument, shape });
  return concatSources(sources, isClassIndex, ({ name }, value, row) =>
    createError('invalidSampleClassIndex', { caller: CALLER, argument: name, value, row, limit: MAX_CLASS_COUNT }),
  );
}

function listNamedParts(data: Samples | SampleSplit, { foldCount }: ExperimentConfig): NamedSamples[] {
  if (foldCount > 1) return [['data', data as Samples]];
  const split = data as SampleSplit;
  validateOption(CALLER, 'data(seed)', split, objectValidator);
  validateOptions(`${CALLER}: data`, split, { train: objectValidator, test: objectValidator }, ['train', 'test']);
  return [
    ['train', split.train],
    ['test', split.test],
  ];
}

export function takeSnapshot(data: Samples | SampleSplit, config: ExperimentConfig): DataSnapshot {
  const namedParts = listNamedParts(data, config);
  for (const [name, samples] of namedParts) {
    validateOptions(
      `${CALLER}: ${name}`,
      samples,
      { x: objectValidator, y: objectValidator, groups: objectValidator },
      ['x', 'y'],
    );
  }
  const features = readFeatures(namedParts, config);
  const targets = namedParts.map(([name, { y }]) => createTargetSource(y, CALLER, `${name}.y`));
  const parts = namedParts.map(([name, { x, groups }], k) => {
    const rowCount = 'rows' in x ? x.rows : x.length;
    for (const [field, length = rowCount] of Object.entries({ y: targets[k].rows, groups: groups?.length })) {
      if (length === rowCount) continue;
      throw createError('sampleCountMismatch', {
        caller: CALLER,
        argument: `${name}.${field}`,
        reference: `${name}.x`,
        expected: rowCount,
        actual: length,
      });
    }
    return { rowCount, groups: groups && Array.from(groups) };
  });
  return { dataset: { x: features, y: readTargets(targets, config), metric: config.metric }, parts };
}
