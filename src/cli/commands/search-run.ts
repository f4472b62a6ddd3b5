import type { CompareOptions, Outline } from '../../analysis/index.ts';
import { formsOf, type Table } from '../../io/index.ts';
import { createSearchSummarySections } from '../../report/search-summary.ts';
import { createError } from '../errors.ts';
import { DIALECT_OPTIONS, pickFlags } from '../flags.ts';
import { openDataFile } from '../input.ts';
import { context } from '../message-context.ts';
import { type ProgressCallback, withProgress } from '../progress.ts';
import { printSections, validateReportFlags } from '../render/report-output.ts';
import { SEARCH_OPTIONS, type SearchFlags } from './search.ts';

export function getInputPaths(path: string, { labels, test, testLabels }: SearchFlags): (string | undefined)[] {
  return [path, labels, test, testLabels];
}

/** Opens the `--test` file. Its column order may differ, so a positional `--label` is resolved to a name first. */
async function openTestTable(table: Table, flags: SearchFlags): Promise<Table | undefined> {
  const { test, testLabels: labels, testSheet: sheet, testSkip: skip, testSkipLines: skipLines, sameUnit } = flags;
  if (test === undefined) {
    const [option] = Object.keys(flags).filter((name) => name.startsWith('test'));
    if (option === undefined) return undefined;
    throw createError('testFileRequired', { option });
  }
  const labelColumn = table.columns.find(({ role }) => role === 'label');
  const label = labelColumn?.named ? labelColumn.name : labelColumn && flags.label;
  const text = label !== undefined && labelColumn?.kind === 'text' && labels === undefined ? [label] : undefined;
  return openDataFile(
    test,
    { ...pickFlags(flags, DIALECT_OPTIONS), label, labels, text, sameUnit, sheet, skip, skipLines },
    formsOf(table),
  );
}

/** Opens the data and runs `search` on it. Prints the plan as soon as it is available, then shows a progress bar. */
export async function runSearchCommand<Result>(
  path: string,
  flags: SearchFlags,
  search: (table: Table, options: CompareOptions) => Promise<Result>,
): Promise<{ table: Table; result: Result }> {
  await validateReportFlags(flags, getInputPaths(path, flags));
  const table = await openDataFile(path, flags);
  const test = await openTestTable(table, flags);
  let updateProgress: ProgressCallback | undefined;
  const { promise: summaryPromise, resolve: onPlan, reject } = Promise.withResolvers<Outline>();
  const resultPromise = search(table, {
    ...pickFlags(flags, SEARCH_OPTIONS),
    test,
    onPlan,
    onProgress: (fraction) => updateProgress?.(fraction),
  });
  resultPromise.catch(reject);
  const { data, plan } = createSearchSummarySections(await summaryPromise, context);
  printSections([data, plan], flags);
  const result = await withProgress(context.translate('Training', '正在训练'), (updateBar) => {
    updateProgress = updateBar;
    return resultPromise;
  });
  return { table, result };
}
