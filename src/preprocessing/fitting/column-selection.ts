/** Resolves the `columns` and `passthrough` options to column indices. */

import { createError as createDataError } from '../../data/errors.ts';
import { createError } from '../errors.ts';
import type { OutputColumn } from '../pipeline/outputs.ts';
import { createIndexRange, findIndices } from '../vectors.ts';
import type { TrainingRows } from './training-rows.ts';

type ColumnReference = string | number;

function isNumeric({ role }: OutputColumn): boolean {
  return role === 'value' || role === 'component' || role === 'ramp';
}

/** Returns a function that maps a reference to an input column index, or to −1 for an unknown name. */
function createInputResolver(names: readonly string[] = []): (column: ColumnReference) => number {
  let indicesByName: Map<string, number[]> | undefined;
  return (column) => {
    if (typeof column === 'number') return column;
    indicesByName ??= Map.groupBy(names.keys(), (input) => names[input]);
    const matches = indicesByName.get(column) ?? [-1];
    if (matches.length > 1) throw createDataError('repeatedColumnName', { column });
    return matches[0];
  };
}

/** Returns the input column indices for the `references` of the `passthrough` option. */
export function resolvePassthroughColumns(
  { inputWidth, columns }: TrainingRows['schema'],
  references: readonly ColumnReference[],
): Set<number> {
  const resolveInput = createInputResolver(columns);
  const inputIndices = references.map((reference) => {
    const input = resolveInput(reference);
    if (input >= 0 && input < inputWidth) return input;
    throw createError('unknownPassthroughColumn', { caller: 'fit', column: reference });
  });
  return new Set(inputIndices);
}

/** Returns the indices of the columns of `step` in `rows.outputs`, or undefined if it selects all of them in order. */
export function selectStepColumns(
  rows: TrainingRows,
  step: { method: string; columns?: readonly ColumnReference[] },
  passthroughColumns: ReadonlySet<number>,
): number[] | undefined {
  if (!step.columns && passthroughColumns.size === 0 && !rows.hasNonNumericOutputs) return undefined;
  const { outputs } = rows;
  const selectedColumns = step.columns
    ? [...new Set(step.columns.flatMap(createColumnResolver(rows, step.method)))]
    : findIndices(
        outputs.length,
        (j) => isNumeric(outputs[j]) && (outputs[j].role === 'component' || !passthroughColumns.has(outputs[j].input)),
      );
  return selectedColumns.length === outputs.length && selectedColumns.every((j, i) => j === i)
    ? undefined
    : selectedColumns;
}

/**
 * The name or index of an input column resolves to its numeric outputs or, for text, to its one-hot columns.
 * Generated columns resolve by name, and components also by index.
 */
function createColumnResolver(
  { schema, outputs, stages: [firstStage] }: TrainingRows,
  method: string,
): (column: ColumnReference) => number[] {
  const resolveInput = createInputResolver(schema.columns);
  const outputIndexByName = new Map(outputs.map(({ name }, j) => [name, j]));
  const outputsByInput = Map.groupBy(createIndexRange(outputs.length), (j) => {
    const { role, input } = outputs[j];
    return role === 'value' || role === 'ramp' || role === 'category' ? input : undefined;
  });
  return (column) => {
    const input = resolveInput(column);
    if (firstStage?.kind === 'encoding' && firstStage.encoders[input]?.kind === 'blank') return [];
    const outputIndex =
      typeof column === 'string'
        ? outputIndexByName.get(column)
        : outputs[column]?.role === 'component'
          ? column
          : undefined;
    const matches = outputsByInput.get(input) ?? (outputIndex === undefined ? undefined : [outputIndex]);
    if (!matches) throw createError('unknownStepColumn', { method, column });
    return matches;
  };
}
