import { isPositionalName } from '../../io/column-names.ts';
import { type Column, matchColumns, type Table } from '../../io/index.ts';
import type { ColumnForm } from '../../preprocessing/index.ts';
import { createError } from '../errors.ts';
import { context } from '../message-context.ts';
import { logMessage } from '../terminal.ts';

/**
 * Returns the columns of `table` that a model reads, in the model's order, and their schema: `schema` if defined,
 * otherwise all numeric. `expectedColumns` is the list of column names or the column count.
 */
export function resolveModelInputs(
  table: Table,
  expectedColumns: readonly string[] | number,
  schema?: readonly ColumnForm[],
): { sourceColumns: Column[]; columns: readonly ColumnForm[] } {
  const sourceColumns = matchColumns(table, schema ?? expectedColumns);
  const excludedColumn = sourceColumns.find(({ role }) => role === 'label' || role === 'ignored');
  if (excludedColumn) throw createError('modelInputExcluded', { column: excludedColumn.name });
  const isMatchedByPosition =
    typeof expectedColumns === 'number'
      ? sourceColumns.some(({ named }) => named)
      : sourceColumns.every(
          ({ name, named }, j) => name !== expectedColumns[j] && (!named || isPositionalName(expectedColumns[j])),
        );
  if (isMatchedByPosition) {
    logMessage(
      context.translate(
        `The model and ${table.name} have no column names in common, so columns are matched by position.`,
        `模型与“${table.name}”没有共同的列名，因此按位置匹配各列。`,
      ),
    );
  }
  return { sourceColumns, columns: schema ?? sourceColumns.map(({ name }) => ({ name, kind: 'number' })) };
}
