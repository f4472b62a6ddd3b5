import { accumulateUnseenCounts, type UnseenCounts } from '../../analysis/train/unseen-counts.ts';
import { type DataFrame, selectFrameRows } from '../../data/data-frame.ts';
import { createDoubleBuffer } from '../../data/double-buffer.ts';
import type { Table } from '../../io/index.ts';
import { type FrameBatch, readFrames } from '../../io/typed-batches.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { type OutOfRange, Preprocessor } from '../../preprocessing/index.ts';
import { accumulateOutOfRange } from '../../preprocessing/pipeline/out-of-range.ts';
import { findIndices } from '../../preprocessing/vectors.ts';
import { describeInputIssues } from '../../report/predictions.ts';
import type { SpheringError } from '../../utils/sphering-error.ts';
import { createError } from '../errors.ts';
import { openDataFile } from '../input.ts';
import { context } from '../message-context.ts';
import { type MissingStrategy, MissingValueHandler } from '../missing-values.ts';
import { readModel } from '../models.ts';
import { validateOutputPath } from '../output.ts';
import { withProgress } from '../progress.ts';
import { isBinaryFormat, logRowsWritten, resolveOutputFormat, writeRows } from '../row-output.ts';
import { logMessage } from '../terminal.ts';
import { appendOutlierScores, createEncoder, validateApplyFlags } from './apply-encoder.ts';
import type { OutputBatch } from './apply-output.ts';
import { APPLY_FORMATS, type ApplyFlags } from './command-flags.ts';
import { resolveModelInputs } from './model-inputs.ts';

const { translate } = context;

/** Returns the effective missing-value strategy: `--missing` if set, otherwise the model's. */
function resolveMissingStrategy(model: Preprocessor, { missing, inverse = false }: ApplyFlags): MissingStrategy {
  const fittedStrategy = inverse ? 'error' : model.missing;
  if ((missing === 'mean' || missing === 'median') && missing !== fittedStrategy) {
    throw createError('imputationUnavailable', { strategy: missing, inverse });
  }
  return missing ?? fittedStrategy;
}

/**
 * Whether empty input rows are written as empty output rows. Array output cannot represent them, and in a
 * single-column file an empty row is a missing value. In those cases, and if `--missing` is set, `strategy` applies.
 */
function shouldKeepEmptyRows(
  table: Table,
  strategy: MissingStrategy,
  isArray: boolean,
  { missing }: ApplyFlags,
): boolean {
  return !isArray && (strategy === 'error' || (missing === undefined && table.columns.length > 1));
}

/** Fills empty rows with zeros so that the transform accepts them. Their outputs are discarded. */
function fillEmptyRows({ frame: { numbers: x }, empty = [] }: FrameBatch): void {
  for (const row of empty) x.data.fill(0, row * x.cols, (row + 1) * x.cols);
}

function excludeRows(frame: DataFrame, rowIndices: readonly number[]): DataFrame {
  const excludedRows = new Set(rowIndices);
  return selectFrameRows(
    frame,
    findIndices(frame.rowCount, (row) => !excludedRows.has(row)),
  );
}

/** Runs `transform`, and converts an error's 0-based batch row and column index to a 1-based file row and a column name. */
function transformWithErrorLocation({ firstRow, frame }: FrameBatch, transform: () => Matrix): Matrix {
  try {
    return transform();
  } catch (error) {
    const location = (error as SpheringError).problem?.values as { row?: number; column: string | number } | undefined;
    if (location?.row !== undefined) location.row += firstRow + 1;
    if (typeof location?.column === 'number') location.column = frame.schema[location.column].name;
    throw error;
  }
}

export async function runApply(modelPath: string, dataPath: string, flags: ApplyFlags): Promise<void> {
  const { inverse } = flags;
  const format = resolveOutputFormat(flags, APPLY_FORMATS);
  validateApplyFlags(format, flags);
  await validateOutputPath(flags.output, [modelPath, dataPath, flags.labels]);
  const model = await readModel(modelPath, { Preprocessor });
  const strategy = resolveMissingStrategy(model, flags);
  const schema = inverse ? undefined : model.forms;
  const table = await openDataFile(dataPath, flags, schema);
  const expectedColumns = inverse ? (model.outputColumns ?? model.outputWidth) : (model.columns ?? model.inputWidth);
  const { sourceColumns, columns } = resolveModelInputs(table, expectedColumns, schema);

  const encoder = await createEncoder(table, model, sourceColumns, format, flags);
  const keepEmptyRows = shouldKeepEmptyRows(table, strategy, isBinaryFormat(format), flags);
  const missingHandler = new MissingValueHandler(table.name, strategy, inverse ? 'none' : 'refit');
  const unseenCounts: UnseenCounts = new Map();
  const outOfRange = new Map<string, OutOfRange>();
  const allocateOutput = createDoubleBuffer();
  const toModelInput = (frame: DataFrame): DataFrame | Matrix => (schema ? frame : frame.numbers);
  const transformFrame = (frame: DataFrame): Matrix => {
    if (inverse) return model.inverseTransform(frame.numbers);
    const [rows, cols] = [frame.rowCount, model.outputWidth];
    const x = model.transform(toModelInput(frame), { out: { rows, cols, data: allocateOutput(rows * cols) } });
    return flags.outlierScores ? appendOutlierScores(x, model.scoreOutliers(toModelInput(frame))) : x;
  };
  const countInputIssues = (frame: DataFrame): void => {
    if (schema) accumulateUnseenCounts(unseenCounts, model.countUnseen(frame));
    accumulateOutOfRange(outOfRange, model.countOutOfRange(toModelInput(frame)));
  };
  await withProgress(translate('Transforming', '正在变换'), (onProgress) => {
    async function* transformBatches(): AsyncGenerator<OutputBatch> {
      for await (const inputBatch of readFrames(table, {
        skipsLabelColumn: true,
        allocateNumbers: createDoubleBuffer(),
        columns,
        text: encoder.passthroughColumns,
        keepEmptyRows: true,
        onProgress,
      })) {
        if (keepEmptyRows) fillEmptyRows(inputBatch);
        const { frame, empty, ...batch } = missingHandler.filterBatch(inputBatch);
        const x = transformWithErrorLocation(inputBatch, () => transformFrame(frame));
        if (!inverse) countInputIssues(empty ? excludeRows(frame, empty) : frame);
        yield { ...batch, x, empty: keepEmptyRows ? empty : undefined };
      }
      missingHandler.assertRowsRemain();
    }
    return writeRows(encoder.encodeBatches(transformBatches()), format, flags, encoder.updatesHeader);
  });
  missingHandler.printSummary();
  const issues = { unseenCounts, outOfRange: [...outOfRange.values()], blankColumns: [], unexpectedMissing: [] };
  for (const warning of [...describeInputIssues(issues, context), ...encoder.warnings]) logMessage(warning);
  logRowsWritten(Math.min(missingHandler.rowCount, encoder.maxRowCount ?? Infinity), flags);
}
