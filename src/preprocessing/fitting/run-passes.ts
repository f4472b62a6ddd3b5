/** Runs the passes of a `PassGenerator` on in-memory rows or on a repeatable stream of batches. */

import { RecordSchemaBuilder } from '../../data/record-schema.ts';
import { isRecords } from '../../data/records.ts';
import type { ColumnForm } from '../../data/typed-rows.ts';
import { formatValue } from '../../i18n/format.ts';
import { functionValidator, validateOption } from '../../utils/validation.ts';
import { createError } from '../errors.ts';
import { InputRows, type PreprocessorInput } from '../input/input-rows.ts';
import { assertNotEmpty } from '../statistics/limits.ts';
import type { FitOptions } from './options.ts';
import type { Pass, PassGenerator } from './passes.ts';

/** Called once per pass. It must return the same rows each time. */
export type BatchReader<Batch = PreprocessorInput> = () => Iterable<Batch> | AsyncIterable<Batch>;

export function runPasses<Result>(passes: PassGenerator<Result>, runPass: (pass: Pass) => void): Result {
  for (let next = passes.next(); ; next = passes.next()) {
    if (next.done) return next.value;
    runPass(next.value);
  }
}

/**
 * `createPasses` receives the first batch. The returned `forms` are those of the last batch, because a file reader may
 * detect a column's format late in the file.
 */
export async function runPassesOnBatches<Result>(
  caller: string,
  read: BatchReader,
  { columns: columnNames, text: textNames = [] }: Pick<FitOptions, 'columns' | 'text'>,
  createPasses: (firstBatch: InputRows) => PassGenerator<Result>,
): Promise<{ result: Result; forms?: readonly ColumnForm[] }> {
  validateOption(caller, 'read', read, functionValidator);
  // A key, or its first non-missing value, may occur in any batch, so records need an extra pass for their schema.
  const schemaBuilder = new RecordSchemaBuilder(columnNames, textNames);
  let forms: readonly ColumnForm[] | undefined;
  let state: { width: number; passes: PassGenerator<Result>; next: IteratorResult<Pass, Result> } | undefined;

  for (let expectedRowCount = 0; ;) {
    let rowCount = 0;
    for await (const batch of openBatches(caller, read)) {
      if (!state && !forms && isRecords(batch)) {
        schemaBuilder.addRecords(batch);
        rowCount += batch.length;
        continue;
      }
      const name = `batch (startRow=${rowCount})`;
      const input = new InputRows(batch, { caller, name, columnNames, forms, rowOffset: rowCount });
      if (input.rowCount === 0) continue;
      assertNotEmpty(input.source, input.rowCount, input.width);
      if (!state) {
        if (rowCount > 0) throw createError('batchNotRecords', { caller, startRow: rowCount });
        const passes = createPasses(input);
        state = { width: input.width, passes, next: passes.next() };
      } else if (input.width !== state.width || !input.forms !== !forms) {
        throw createError('batchSchemaMismatch', {
          caller,
          startRow: rowCount,
          cols: input.width,
          expectedCols: state.width,
        });
      }
      forms = input.forms;
      if (!state.next.done) state.next.value.visitBatch(input);
      rowCount += input.rowCount;
    }
    expectedRowCount ||= rowCount;
    if (expectedRowCount === 0) throw createError('batchesEmpty', { caller });
    if (rowCount !== expectedRowCount) {
      throw createError('batchRowCountChanged', { caller, expectedRows: expectedRowCount, rows: rowCount });
    }
    if (!state) forms = schemaBuilder.forms;
    else if (!state.next.done) state.next = state.passes.next();
    if (state?.next.done) return { result: state.next.value, forms };
  }
}

function openBatches(caller: string, read: () => unknown): AsyncIterable<PreprocessorInput> {
  const batches = read();
  if (Symbol.iterator in Object(batches) || Symbol.asyncIterator in Object(batches))
    return batches as AsyncIterable<PreprocessorInput>;
  throw createError('batchesNotIterable', { caller, actual: formatValue(batches) });
}
