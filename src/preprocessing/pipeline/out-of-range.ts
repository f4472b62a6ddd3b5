import { isCategorical } from '../../data/typed-rows.ts';
import { forEachChunk, getChunkSize } from '../chunks.ts';
import type { InputRows } from '../input/input-rows.ts';
import { findIndices } from '../vectors.ts';
import { getOutputColumns } from './outputs.ts';
import { Pipeline } from './pipeline.ts';
import type { ClipStage } from './stages/clip.ts';
import { isStepStage } from './stages/stage.ts';
import type { CompiledStage, Transform } from './transform.ts';
import { MAX_EXAMPLE_COUNT } from './unseen.ts';

/** The cells of one column that lie outside the bounds of a `clip` step. */
export interface OutOfRange {
  column: string;
  count: number;
  /** The first distinct values outside the bounds, at most 5. */
  examples: number[];
}

/** The input of a stage, as rows of `cols` values. */
interface StageInput {
  cols: number;
  /** For each input column of the stage, its index in a row, or −1 if it cannot be out of range. */
  valueIndices: number[];
  copyRows(startRow: number, rowCount: number, target: Float64Array): void;
}

export function countOutOfRange(
  transform: Transform,
  compiledStages: readonly CompiledStage[],
  input: InputRows,
): OutOfRange[] {
  return transform.stages.flatMap((stage, stageIndex) => {
    if (stage.kind !== 'clip') return [];
    const upstream = { ...transform, stages: transform.stages.slice(0, stageIndex) };
    const stageInput = upstream.stages.some(isStepStage)
      ? readTransformedRows(upstream, compiledStages.slice(0, stageIndex), input)
      : readRawNumbers(upstream, input);
    const names = getOutputColumns(upstream).map(({ name }) => name);
    return countClippedCells(stage, names, stageInput, input.rowCount);
  });
}

/** Adds `batchCounts` to `totals`, which is keyed by column, in place. */
export function accumulateOutOfRange(totals: Map<string, OutOfRange>, batchCounts: readonly OutOfRange[]): void {
  for (const { column, count, examples } of batchCounts) {
    const total = totals.get(column);
    totals.set(column, {
      column,
      count: (total?.count ?? 0) + count,
      examples: [...new Set([...(total?.examples ?? []), ...examples])].slice(0, MAX_EXAMPLE_COUNT),
    });
  }
}

/** Skips encoding and imputation, because only plain numbers can leave their training range in those stages. */
function readRawNumbers(upstream: Transform, input: InputRows): StageInput {
  const { forms, inputWidth } = upstream;
  const numericInputs = findIndices(inputWidth, (j) => !forms || !isCategorical(forms[j]));
  const valueIndexByInput = new Map(
    numericInputs.map((j, valueIndex) => [j, forms?.[j].kind === 'date' ? -1 : valueIndex]),
  );
  return {
    cols: input.cols,
    valueIndices: getOutputColumns(upstream).map(({ role, input: j }) =>
      role === 'value' ? (valueIndexByInput.get(j) ?? -1) : -1,
    ),
    copyRows: input.copyNumericRows.bind(input),
  };
}

function readTransformedRows(
  { inputWidth, reproducible }: Transform,
  compiledStages: CompiledStage[],
  input: InputRows,
): StageInput {
  const pipeline = new Pipeline(
    compiledStages.flatMap(({ operations }) => operations),
    inputWidth,
    reproducible,
  );
  return {
    cols: pipeline.outputWidth,
    valueIndices: findIndices(pipeline.outputWidth, () => true),
    copyRows: (startRow, rowCount, data) => pipeline.run(input, { data }, startRow, rowCount),
  };
}

function countClippedCells(
  { columns, lower, upper }: ClipStage,
  names: string[],
  { cols, valueIndices, copyRows }: StageInput,
  totalRowCount: number,
): OutOfRange[] {
  const results = Array.from(
    lower,
    (_, j): OutOfRange => ({ column: names[columns?.[j] ?? j], count: 0, examples: [] }),
  );
  const chunkSize = getChunkSize(totalRowCount, cols || 1, 'sums');
  const values = new Float64Array(chunkSize * cols);
  forEachChunk(totalRowCount, chunkSize, (startRow, rowCount) => {
    copyRows(startRow, rowCount, values);
    for (const [j, result] of results.entries()) {
      const valueIndex = valueIndices[columns?.[j] ?? j];
      for (let i = 0; valueIndex >= 0 && i < rowCount; i++) {
        const value = values[i * cols + valueIndex];
        if (!(value < lower[j] || value > upper[j])) continue;
        result.count++;
        if (result.examples.length < MAX_EXAMPLE_COUNT && !result.examples.includes(value)) result.examples.push(value);
      }
    }
  });
  return results.filter(({ count }) => count > 0);
}
