import type { DataFrame } from '../../data/data-frame.ts';
import { createDoubleBuffer } from '../../data/double-buffer.ts';
import { formatNumber, formatPercent } from '../../i18n/format.ts';
import { type Column, formsOf, type Table } from '../../io/index.ts';
import { readFrames } from '../../io/typed-batches.ts';
import {
  type ColumnForm,
  describeSteps,
  fitBatches,
  type Preprocessor,
  type PreprocessorInput,
} from '../../preprocessing/index.ts';
import { pickFlags } from '../flags.ts';
import { FrameCache } from '../frame-cache.ts';
import { openDataFile } from '../input.ts';
import { context } from '../message-context.ts';
import { MissingValueHandler } from '../missing-values.ts';
import { validateModelOutputPath, writeModel } from '../models.ts';
import { withProgress } from '../progress.ts';
import { logMessage } from '../terminal.ts';
import type { FitFlags } from './command-flags.ts';
import { selectEncodedColumns, selectFittedColumns } from './fit-columns.ts';
import { describeComponents } from './fit-components.ts';
import { assertModelSize, requiresSeveralPasses } from './fit-cost.ts';
import { createStepsFromFlags } from './fit-steps.ts';

const { translate } = context;

/** Whether `table` has only unnamed numeric columns with default parsing. A model fitted on it validates only the column count. */
function isPlainMatrix(table: Table, encodedColumns: ReadonlySet<Column>): boolean {
  const hasDefaultParsing = ({ unit, missingCodes, decimal }: ColumnForm): boolean =>
    !unit && !missingCodes?.length && decimal !== ',';
  const isUnnamed = table.columns.every(({ named, role }) => !named && role === 'feature');
  return isUnnamed && encodedColumns.size === 0 && formsOf(table).every(hasDefaultParsing);
}

/** `numericNames` are the names of the first step's input columns, if known. */
function* describeFittedSteps({ steps }: Preprocessor, numericNames?: readonly string[]): Generator<string> {
  const constantNames = numericNames && context.quoteNames(steps[0]?.constantColumns.map((j) => numericNames[j]) ?? []);
  if (constantNames) yield translate(`Constant: ${constantNames}.`, `常数列：${constantNames}。`);
  for (const { method, rank, explainedVarianceRatio: varianceRatios, shrinkage } of steps) {
    if (rank === undefined && !varianceRatios) continue;
    const details = rank === undefined ? [] : [translate(`rank ${rank}`, `秩为${rank}`)];
    if (varianceRatios && varianceRatios.length !== rank) {
      const componentCount = context.formatCount(varianceRatios.length, 'component', '个主成分');
      const explainedVariance = formatPercent(varianceRatios.reduce((sum, ratio) => sum + ratio, 0));
      details.push(
        translate(
          `kept ${componentCount} explaining ${explainedVariance} of the variance`,
          `保留了${componentCount}，解释了${explainedVariance}的方差`,
        ),
      );
    }
    if (shrinkage)
      details.push(translate(`shrinkage ${formatNumber(shrinkage)}`, `收缩系数${formatNumber(shrinkage)}`));
    yield translate(`${method}: ${details.join(', ')}.`, `${method}：${details.join('，')}。`);
  }
}

export async function runFit(path: string, flags: FitFlags): Promise<void> {
  const steps = createStepsFromFlags(flags);
  await validateModelOutputPath(flags.output, [path, flags.labels]);
  const table = await openDataFile(path, flags);
  const encodedColumns = selectEncodedColumns(table, flags);
  const fittedColumns = selectFittedColumns(table, encodedColumns, flags);
  const numericWidth = fittedColumns.filter((column) => !encodedColumns.has(column)).length;
  // `steps` does not reflect `--columns` yet.
  if (flags.missing !== 'drop' && !flags.columns) assertModelSize(steps, table.rows ?? 1, numericWidth, flags.float32);
  const names = fittedColumns.map(({ name }) => name);
  // Numeric columns listed in --encode hold category codes, so they are read as text. 2.5 and 2.50 are one category.
  const columns = fittedColumns.map((column): string | ColumnForm =>
    encodedColumns.has(column) && column.role !== 'text' && column.role !== 'date'
      ? { ...formsOf(table, [column.name])[0], kind: 'text' }
      : column.name,
  );
  const isMatrix = isPlainMatrix(table, encodedColumns);
  if (flags.columns) {
    const selectedColumns = flags.columns.map((name) => table.column(name));
    steps[0].columns = selectedColumns.map((column) => (isMatrix ? fittedColumns.indexOf(column) : column.name));
  }

  let missingHandler!: MissingValueHandler;
  const missing = flags.missing === 'drop' ? 'error' : flags.missing;
  // Array files are as fast to read again as the cache.
  const usesCache =
    !['npy', 'idx'].includes(table.format) &&
    (missing !== 'error' || encodedColumns.size > 0 || requiresSeveralPasses(steps));
  const model = await withProgress(translate('Fitting', '正在拟合'), async (onProgress) => {
    async function* readTable(): AsyncGenerator<DataFrame> {
      missingHandler = new MissingValueHandler(table.name, flags.missing, 'flag');
      for await (const batch of readFrames(table, {
        columns,
        onProgress,
        skipsLabelColumn: true,
        allocateNumbers: createDoubleBuffer(),
      })) {
        const { frame } = missingHandler.filterBatch(batch);
        assertModelSize(steps, missingHandler.rowCount, numericWidth, flags.float32);
        yield frame;
      }
      missingHandler.assertRowsRemain();
    }
    const cache = usesCache ? new FrameCache(readTable) : undefined;
    async function* readBatches(): AsyncGenerator<PreprocessorInput> {
      for await (const frame of cache?.readFrames() ?? readTable()) yield isMatrix ? frame.numbers : frame;
    }
    try {
      return await fitBatches(readBatches, steps, {
        ...pickFlags(flags, ['flagMissing', 'maxCategories', 'reproducible']),
        missing,
      });
    } finally {
      await cache?.close();
    }
  });
  await writeModel(flags.output, flags.float32 ? model.toFloat32() : model);

  missingHandler.printSummary();
  const [method, rows] = [describeSteps(steps), context.formatCount(missingHandler.rowCount, 'row', '行')];
  const [inputs, outputs] = [model.inputWidth, model.outputWidth].map((width) =>
    context.formatCount(width, 'column', '列'),
  );
  const nameList = isMatrix ? '' : translate(': ', '：') + context.quoteNames(names);
  logMessage(
    translate(
      `Fitted ${method} on ${rows} and ${inputs}${nameList}.`,
      `已拟合${method}，用了${rows}、${inputs}${nameList}。`,
    ),
  );
  if (outputs !== inputs) logMessage(translate(`The model outputs ${outputs}.`, `模型输出${outputs}。`));
  const numericNames = names.filter((_, j) => ['number', 'date'].includes(model.forms?.[j].kind ?? 'number'));
  for (const description of describeFittedSteps(model, steps[0].columns ? undefined : numericNames))
    logMessage(description);
  for (const line of describeComponents(model, names)) logMessage(line);
}
