import type { Predictor } from '../../ensemble/index.ts';
import type { Table } from '../../io/index.ts';
import type { ColumnForm } from '../../preprocessing/index.ts';

export function isArrayFile({ format }: Table): boolean {
  return format === 'npy' || format === 'idx';
}

/** Returns the columns to read from `table`. An array file may still contain columns that training excluded, such as ids. */
export function getInputSchemas({ forms, matrixColumns }: Predictor, table: Table): readonly ColumnForm[] {
  const hasMatrixColumns = isArrayFile(table) && table.features.length === matrixColumns.length;
  if (!hasMatrixColumns || forms.some(({ kind }) => kind !== 'number')) return forms;
  const schemaByName = new Map(forms.map((schema) => [schema.name, schema]));
  return matrixColumns.map((name) => schemaByName.get(name) ?? { name, kind: 'number' });
}
