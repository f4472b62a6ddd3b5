/** Column selection for `sphering fit`. */
import type { Column, ExclusionReason, Table } from '../../io/index.ts';
import { describeLeftOut } from '../../report/columns.ts';
import { createError, ENCODE_HINT } from '../errors.ts';
import { context } from '../message-context.ts';
import { logMessage } from '../terminal.ts';
import type { FitFlags } from './command-flags.ts';

const { translate } = context;

const isEncodable = ({ role }: Column): boolean => role === 'text' || role === 'date';

export function selectEncodedColumns(table: Table, { encode = [] }: FitFlags): Set<Column> {
  const encodeAll = encode.includes('all') && !table.columns.some(({ name }) => name === 'all');
  const requestedColumns = encode.filter((name) => !encodeAll || name !== 'all').map((name) => table.column(name));
  const excludedColumn = requestedColumns.find(({ role }) => role === 'label' || role === 'ignored');
  if (excludedColumn) {
    const flag = excludedColumn.role === 'label' ? '--label' : '--ignore';
    throw createError('encodedColumnExcluded', { column: excludedColumn.name, flag });
  }
  return new Set([...requestedColumns, ...(encodeAll ? table.columns.filter(isEncodable) : [])]);
}

/** Returns the numeric columns and `encodedColumns` in file order, and logs the excluded columns. */
export function selectFittedColumns(
  table: Table,
  encodedColumns: ReadonlySet<Column>,
  { keep = [] }: FitFlags,
): Column[] {
  const isUsed = (column: Column): boolean => column.role === 'feature' || encodedColumns.has(column);
  const toExclusion = ({ name, role }: Column) => ({ name, reason: role as ExclusionReason });
  const { true: usedColumns = [], false: unusedColumns = [] } = Object.groupBy(
    table.columns,
    (column) => `${isUsed(column)}` as const,
  );
  const canEncode = unusedColumns.some(isEncodable);

  const nonNumericColumns = keep.map((name) => table.column(name)).filter((column) => !isUsed(column));
  if (nonNumericColumns.length > 0) {
    const hasTextColumn = nonNumericColumns.some(({ kind }) => kind === 'text');
    throw createError('keptColumnNotNumeric', {
      columns: nonNumericColumns.map(toExclusion),
      hasTextColumn,
      canEncode,
    });
  }
  if (unusedColumns.length > 0) {
    const exclusions = describeLeftOut(unusedColumns.map(toExclusion), context);
    const summary = translate(`Excluded: ${exclusions}.`, `已排除：${exclusions}。`);
    logMessage(context.joinSentences(summary, canEncode && translate(...ENCODE_HINT)));
  }
  if (usedColumns.length > 0) return usedColumns;
  throw createError('noNumericColumnsToFit', { file: table.name });
}
