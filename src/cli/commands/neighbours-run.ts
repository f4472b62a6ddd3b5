import { neighboursKept } from '../../analysis/neighbours/neighbours-kept.ts';
import { fromTypedRows } from '../../data/data-frame.ts';
import { loadTyped } from '../../io/index.ts';
import { Preprocessor } from '../../preprocessing/index.ts';
import { describeNeighbours } from '../../report/neighbours.ts';
import { createError } from '../errors.ts';
import { pickFlags } from '../flags.ts';
import { openDataFile } from '../input.ts';
import { context } from '../message-context.ts';
import { MissingValueHandler } from '../missing-values.ts';
import { readModel } from '../models.ts';
import { validateOutputPath } from '../output.ts';
import { withProgress } from '../progress.ts';
import { printJson, printLine } from '../terminal.ts';
import type { NeighboursFlags } from './command-flags.ts';
import { resolveModelInputs } from './model-inputs.ts';

export async function runNeighbours(modelPath: string, dataPath: string, flags: NeighboursFlags): Promise<void> {
  await validateOutputPath('-', [modelPath, dataPath]);
  const model = await readModel(modelPath, { Preprocessor });
  const encodedNames = model.forms?.filter(({ kind }) => kind !== 'number').map(({ name }) => name) ?? [];
  if (encodedNames.length > 0) throw createError('neighboursRequireNumericModel', { columns: encodedNames });
  const table = await openDataFile(dataPath, flags, model.forms);
  const { columns } = resolveModelInputs(table, model.columns ?? model.inputWidth, model.forms);
  const dataset = await withProgress(context.translate('Reading', '正在读取'), (onProgress) =>
    loadTyped(table, { columns, onProgress }),
  );
  // Distances are undefined for rows with missing values.
  const missingHandler = new MissingValueHandler(table.name, 'drop');
  const { frame } = missingHandler.filterBatch({ frame: fromTypedRows(dataset.rows), firstRow: 0, text: [] });
  missingHandler.printSummary();
  const result = await withProgress(context.translate('Searching', '正在搜索'), (onProgress) =>
    neighboursKept(frame.numbers, model, {
      ...pickFlags(flags, ['neighbours', 'queries', 'distance', 'seed']),
      onProgress,
    }),
  );
  if (flags.json) printJson(result);
  else printLine(describeNeighbours(result, context));
}
