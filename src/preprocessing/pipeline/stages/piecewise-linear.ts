import type { Operation } from '../operations.ts';
import type { StageHandler, StepFields } from './stage-handler.ts';

/** Piecewise-linear encoding: one output per bin, which is −½ below the bin, ½ above it, and linear within it. */
export interface PiecewiseLinearStage extends StepFields {
  kind: 'ramps';
  /** The bin edges of each column. A constant column has one edge and one output, which is always −½. */
  edges: Float64Array[];
}

/** Returns the start of each column's bins, and the widths of all bins. A constant column's width is `emptyWidth`. */
export function getBins(
  { edges }: PiecewiseLinearStage,
  emptyWidth: number,
): { binStarts: number[][]; binWidths: number[] } {
  const binStarts = edges.map((columnEdges) => [...columnEdges.subarray(0, Math.max(1, columnEdges.length - 1))]);
  const binWidths = binStarts.flatMap((starts, j) => starts.map((start, i) => edges[j][i + 1] - start || emptyWidth));
  return { binStarts, binWidths };
}

function compilePiecewiseLinear(stage: PiecewiseLinearStage, isForward: boolean): Operation[] {
  const cols = stage.edges.length;
  const { binStarts, binWidths } = getBins(stage, isForward ? Infinity : 0);
  return [
    {
      kind: 'kernel',
      width: isForward ? binWidths.length : cols,
      parameters: Float64Array.from([...binStarts.map(({ length }) => length), ...binStarts.flat(), ...binWidths]),
      run: ({ kernels }, { source, target, rows, parameters }) => {
        const [startsPointer, widthsPointer] = [parameters + 8 * cols, parameters + 8 * (cols + binWidths.length)];
        kernels[isForward ? 'encodePiecewiseLinear' : 'decodePiecewiseLinear'](
          target,
          source,
          rows,
          cols,
          parameters,
          startsPointer,
          widthsPointer,
        );
      },
    },
  ];
}

export const piecewiseLinearHandler: StageHandler<PiecewiseLinearStage> = {
  getGeneratedColumns: ({ edges }) =>
    edges.flatMap((columnEdges, sourceIndex) =>
      Array.from({ length: Math.max(1, columnEdges.length - 1) }, (_, i) => ({
        sourceIndex,
        role: 'ramp',
        label: `:bin${i + 1}`,
      })),
    ),
  compileForward: (stage) => compilePiecewiseLinear(stage, true),
  compileInverse: (stage) => compilePiecewiseLinear(stage, false),
};
