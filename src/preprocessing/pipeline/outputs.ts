/** Tracks the name, role and source input column of each column through the stages. */
import { createIndexRange } from '../vectors.ts';
import { getColumnRouting, type Stage } from './stages/stage.ts';
import type { OutputRole } from './stages/stage-handler.ts';
import type { Transform } from './transform.ts';

export interface OutputOrigin {
  /** The index of the source input column. For a component, the first of the mixed columns. */
  input: number;
  role: OutputRole;
}

export interface OutputColumn extends OutputOrigin {
  name: string;
}

/** The public description of a transform's output columns. */
export interface OutputSchema {
  /** Undefined if the outputs are the input columns and those have no names. */
  names?: readonly string[];
  origins: readonly OutputOrigin[];
}

export function getOutputSchema(transform: Transform): OutputSchema {
  const outputs = getOutputColumns(transform);
  const hasNames = transform.columns || outputs.some(({ role }) => role !== 'value');
  return {
    names: hasNames ? Object.freeze(outputs.map(({ name }) => name)) : undefined,
    origins: Object.freeze(outputs.map(({ input, role }) => Object.freeze({ input, role }))),
  };
}

/** Unnamed input columns get the names x0, x1 and so on. */
export function getOutputColumns({ inputWidth, columns, stages }: Transform): OutputColumn[] {
  const inputs = createIndexRange(inputWidth).map(
    (input): OutputColumn => ({ input, role: 'value', name: columns?.[input] ?? `x${input}` }),
  );
  return stages.reduce(propagateColumns, inputs);
}

function propagateColumns(inputColumns: OutputColumn[], stage: Stage): OutputColumn[] {
  const { columns, generatedColumns, order } = getColumnRouting(stage, inputColumns.length);
  const usedNames = new Set(order.map((i) => inputColumns[i]?.name));
  for (const { sourceIndex, label } of generatedColumns)
    if (!label) usedNames.add(inputColumns[columns[sourceIndex]].name);
  const newColumns = generatedColumns.map(({ sourceIndex, role, label }): OutputColumn => {
    const source = inputColumns[columns[sourceIndex]];
    if (!label) return source;
    // Names can collide: two steps may each generate `pc1`, or an input column may be named like a one-hot column.
    const baseName = role === 'component' ? label : source.name + label;
    let name = baseName;
    for (let suffix = 2; usedNames.has(name); suffix++) name = `${baseName}#${suffix}`;
    usedNames.add(name);
    return { input: source.input, role: role ?? source.role, name };
  });
  return order.map((i) => inputColumns[i] ?? newColumns[i - inputColumns.length]);
}
