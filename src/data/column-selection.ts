/** Selects a table's columns by name, and checks them against a training schema. */
import type { RowSource } from '../linalg/row-source.ts';
import { createError } from './errors.ts';
import { type ColumnForm, isCategorical, type TypedRows } from './typed-rows.ts';

/** A table column and its index among the numeric or the categorical columns. */
export interface ColumnLocation {
  form: ColumnForm;
  storageIndex: number;
}

/** Locates the columns `names`, else those of `expectedForms`, else all. Kinds and units must match `expectedForms`. */
export function locateColumns(
  schema: readonly ColumnForm[],
  names?: readonly string[],
  expectedForms?: readonly ColumnForm[],
): ColumnLocation[] {
  let [numericCount, categoricalCount] = [0, 0];
  const locations = schema.map((form) => ({
    form,
    storageIndex: isCategorical(form) ? categoricalCount++ : numericCount++,
  }));
  const requestedNames = names ?? expectedForms?.map(({ name }) => name);
  const isSameOrder =
    !requestedNames ||
    (requestedNames.length === locations.length && requestedNames.every((name, j) => name === schema[j].name));
  const selected = isSameOrder ? locations : selectByName(locations, requestedNames);
  for (const [j, form] of expectedForms?.entries() ?? []) assertCompatibleForm(form, selected[j].form);
  return selected;
}

function selectByName(locations: ColumnLocation[], names: readonly string[]): ColumnLocation[] {
  const locationsByName = Map.groupBy(locations, ({ form }) => form.name);
  return names.map((column) => {
    const matches = locationsByName.get(column);
    if (!matches) throw createError('absentColumn', { column, present: [...locationsByName.keys()] });
    if (matches.length > 1) throw createError('repeatedColumnName', { column });
    return matches[0];
  });
}

function assertCompatibleForm(expected: ColumnForm, actual: ColumnForm): void {
  const column = expected.name;
  if (expected.kind !== actual.kind && !(isCategorical(expected) && isCategorical(actual))) {
    throw createError('unlikeTrainingKind', { column, was: expected.kind, is: actual.kind });
  }
  if (expected.unit !== undefined && actual.unit !== undefined && expected.unit !== actual.unit) {
    throw createError('unlikeTrainingUnit', { column, was: expected.unit, is: actual.unit });
  }
}

/** Throws unless the shapes of `x` and `text` match `columns`. */
export function assertTypedRowsShape({ columns, text }: TypedRows, { caller, name, rows, cols }: RowSource): void {
  const categoricalCount = columns.filter(isCategorical).length;
  const numericCount = columns.length - categoricalCount;
  if (numericCount !== cols || categoricalCount !== text.length || text.some(({ length }) => length !== rows))
    throw createError('inconsistentTypedRows', { caller, name, numericCount, categoricalCount, rows });
}
