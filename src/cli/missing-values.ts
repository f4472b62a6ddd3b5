import { selectCategoricalRows, selectFrameRows } from '../data/data-frame.ts';
import { filterTextColumn } from '../io/text-column.ts';
import type { FrameBatch } from '../io/typed-batches.ts';
import { findIndices } from '../preprocessing/vectors.ts';
import { createError, type ImputationHint } from './errors.ts';
import { context } from './message-context.ts';
import { logMessage } from './terminal.ts';

const { translate } = context;

export type MissingStrategy = 'error' | 'drop' | 'mean' | 'median';

/** Applies `--missing` to numeric and date columns during one pass and counts the affected values. The model does the imputation. */
export class MissingValueHandler {
  /** The number of rows that were not dropped. */
  rowCount = 0;
  private droppedRowCount = 0;
  private imputedCellCount = 0;
  private readonly fileName: string;
  private readonly strategy: MissingStrategy;
  private readonly hint: ImputationHint;

  constructor(fileName: string, strategy: MissingStrategy, hint: ImputationHint = 'none') {
    this.fileName = fileName;
    this.strategy = strategy;
    this.hint = hint;
  }

  filterBatch(batch: FrameBatch): FrameBatch {
    const { rows, cols, data } = batch.frame.numbers;
    const missingCount = batch.isComplete ? 0 : countNaN(data);
    if (missingCount > 0 && this.strategy === 'error') {
      const index = data.findIndex(Number.isNaN);
      throw this.createMissingValueError(batch, Math.floor(index / cols), index % cols);
    }
    const filteredBatch = missingCount > 0 && this.strategy === 'drop' ? dropIncompleteRows(batch) : batch;
    if (this.strategy !== 'drop') this.imputedCellCount += missingCount;
    this.rowCount += filteredBatch.frame.rowCount;
    this.droppedRowCount += rows - filteredBatch.frame.rowCount;
    return filteredBatch;
  }

  /** Throws if every row was dropped. Call it at the end of the pass. */
  assertRowsRemain(): void {
    if (this.rowCount === 0) throw createError('allRowsDropped', { file: this.fileName });
  }

  printSummary(): void {
    const [rows, cells] = [
      context.formatCount(this.droppedRowCount, 'row', '行'),
      context.formatCount(this.imputedCellCount, 'missing value', '个缺失值'),
    ];
    const statistic = this.strategy === 'mean' ? translate('means', '均值') : translate('medians', '中位数');
    if (this.droppedRowCount > 0)
      logMessage(translate(`Dropped ${rows} with missing values.`, `已删除含有缺失值的${rows}。`));
    if (this.imputedCellCount > 0)
      logMessage(
        translate(`Imputed ${cells} with the training ${statistic}.`, `用训练数据的${statistic}填补了${cells}。`),
      );
  }

  private createMissingValueError({ frame, lines, firstRow }: FrameBatch, row: number, column: number): Error {
    const { name } = frame.schema.filter(({ kind }) => kind === 'number' || kind === 'date')[column];
    return createError('missingValueInFile', {
      file: this.fileName,
      line: lines?.[row],
      row: firstRow + row + 1,
      column: name,
      hint: this.hint,
    });
  }
}

function countNaN(values: Float64Array): number {
  let count = 0;
  for (let i = 0; i < values.length; i++) if (Number.isNaN(values[i])) count++;
  return count;
}

function dropIncompleteRows({ frame, firstRow, text, labels }: FrameBatch): FrameBatch {
  const { rows, cols, data } = frame.numbers;
  const isComplete = new Uint8Array(rows).fill(1);
  for (let i = 0; i < data.length; i++) if (Number.isNaN(data[i])) isComplete[Math.floor(i / cols)] = 0;
  const keptRows = findIndices(rows, (i) => isComplete[i] === 1);
  return {
    frame: selectFrameRows(frame, keptRows),
    firstRow,
    text: text.map((column) => filterTextColumn(column, (i) => isComplete[i] === 1)),
    labels: labels && selectCategoricalRows(labels, keptRows),
  };
}
