/** Binds operations to WebAssembly kernels and to a chunk of rows in the workspace. */
import { ACCUMULATE, B_UPPER } from '../../generated/constants.ts';
import { allocFilled } from '../../linalg/basis.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import { createFilledArray, createIndexRange } from '../vectors.ts';
import type {
  ClipOperation,
  ColumnMap,
  EncodeOperation,
  ImputeOperation,
  KernelOperation,
  Operation,
  ProductOperation,
  SubsetOperation,
} from './operations.ts';

/** Processes the first `rowCount` rows of its chunk. Returns false if it detects a non-finite value. */
type ChunkRunner = (rowCount: number) => boolean;

/** A workspace buffer of `rowCapacity`×`cols` values. */
export interface Chunk {
  pointer: Pointer;
  rowCapacity: number;
  cols: number;
}

/** One or more operations whose parameters have been copied into the workspace. */
interface BoundOperation {
  output: Chunk;
  run: ChunkRunner;
}

/** Allocates one padding element, for kernels that store pairs of values. */
export function allocateChunk(workspace: Workspace, rowCapacity: number, cols: number): Chunk {
  return { pointer: workspace.alloc(rowCapacity * cols + 1), rowCapacity, cols };
}

/** Binds `operations` to `chunk`, which they may overwrite. If `run` returns true, the output is finite. */
export function bindOperations(workspace: Workspace, operations: Operation[], chunk: Chunk): BoundOperation {
  let output = chunk;
  const runners = operations.map((operation) => {
    const bound = bindOperation(workspace, operation, output);
    output = bound.output;
    return bound.run;
  });
  const lastKind = operations.at(-1)?.kind ?? 'fill';
  // These operations propagate non-finite values without checking for them.
  if (lastKind === 'product' || lastKind === 'fill' || lastKind === 'encode')
    runners.push(bindFiniteCheck(workspace, output));
  return { output, run: composeRunners(runners) };
}

function composeRunners(runners: ChunkRunner[]): ChunkRunner {
  return (rowCount) => {
    for (const runner of runners) if (!runner(rowCount)) return false;
    return true;
  };
}

function bindFiniteCheck({ kernels }: Workspace, { pointer, cols }: Chunk): ChunkRunner {
  return (rowCount) => kernels.findNonFinite(pointer, rowCount * cols) < 0;
}

function bindOperation(workspace: Workspace, operation: Operation, chunk: Chunk): BoundOperation {
  switch (operation.kind) {
    case 'map':
      return { output: chunk, run: bindColumnMap(workspace, operation, chunk.pointer) };
    case 'product':
      return bindProduct(workspace, operation, chunk);
    case 'fill':
      return bindImputation(workspace, operation, chunk);
    case 'clip':
      return { output: chunk, run: bindClip(workspace, operation, chunk) };
    case 'subset':
      return bindSubsetInPlace(workspace, operation, chunk) ?? bindSubset(workspace, operation, chunk);
    case 'kernel':
      return bindKernel(workspace, operation, chunk);
    case 'normalize':
      return {
        output: chunk,
        run: (rowCount) => workspace.kernels.normalizeRowsL2(chunk.pointer, rowCount, chunk.cols),
      };
    case 'encode':
      return { output: chunk, run: bindPhaseEncoding(workspace, operation, chunk) };
  }
}

/** Applies `map` in place to the `rowCount` rows at `chunk`. */
export function mapColumns(workspace: Workspace, chunk: Pointer, rowCount: number, map: ColumnMap): void {
  workspace.withScope(() => bindColumnMap(workspace, map, chunk)(rowCount));
}

function bindColumnMap(
  workspace: Workspace,
  { shift, scale, offset, divide = false }: ColumnMap,
  pointer: Pointer,
): ChunkRunner {
  const cols = scale.length;
  const shifts = shift ? workspace.copyIn(shift) : allocFilled(workspace, cols, 0);
  const scales = workspace.copyIn(scale);
  // −0 is the additive identity: it preserves the sign of a zero.
  const offsets = offset ? workspace.copyIn(offset) : allocFilled(workspace, cols, -0);
  return (rowCount) => workspace.kernels.applyColumnAffine(pointer, rowCount, cols, shifts, scales, offsets, divide);
}

function bindProduct(
  workspace: Workspace,
  { first, second, diagonal, triangular }: ProductOperation,
  chunk: Chunk,
): BoundOperation {
  const bindGemm = ({ rows: depth, cols, data }: Matrix, source: Chunk, target: Chunk, flags: number): ChunkRunner => {
    const matrixPointer = workspace.pin(data);
    return (rowCount) => {
      workspace.kernels.gemm(
        rowCount,
        cols,
        depth,
        1,
        source.pointer,
        depth,
        1,
        matrixPointer,
        cols,
        1,
        target.pointer,
        cols,
        flags,
      );
      return true;
    };
  };
  const projected = allocateChunk(workspace, chunk.rowCapacity, first.cols);
  const project = bindGemm(first, chunk, projected, triangular ? B_UPPER : 0);
  if (!second) return { output: projected, run: project };
  const scaleDiagonal = diagonal && bindColumnMap(workspace, { scale: diagonal }, chunk.pointer);
  const expand = bindGemm(second, projected, chunk, scaleDiagonal ? ACCUMULATE : 0);
  return {
    output: chunk,
    run: (rowCount) => project(rowCount) && (scaleDiagonal?.(rowCount) ?? true) && expand(rowCount),
  };
}

function bindImputation(workspace: Workspace, { values, flagged }: ImputeOperation, chunk: Chunk): BoundOperation {
  const output = flagged.length > 0 ? allocateChunk(workspace, chunk.rowCapacity, chunk.cols + flagged.length) : chunk;
  const [fillValues, flags] = [workspace.copyIn(values), workspace.copyInIndices(flagged)];
  const run: ChunkRunner = (rowCount) => {
    workspace.kernels.imputeMissing(
      output.pointer,
      chunk.pointer,
      rowCount,
      chunk.cols,
      fillValues,
      flags,
      flagged.length,
    );
    return true;
  };
  return { output, run };
}

function bindPhaseEncoding(
  { kernels }: Workspace,
  { phaseColumns }: EncodeOperation,
  { pointer, cols }: Chunk,
): ChunkRunner {
  return (rowCount) => {
    for (const column of phaseColumns) kernels.encodePhases(pointer, rowCount, cols, column);
    return true;
  };
}

function bindClip(
  workspace: Workspace,
  { lower, upper }: ClipOperation,
  { pointer, cols }: Chunk,
  columns: readonly number[] = createIndexRange(cols),
): ChunkRunner {
  return (rowCount) => {
    const values = workspace.getView(pointer, rowCount * cols);
    for (let offset = 0; offset < values.length; offset += cols) {
      for (let j = 0; j < columns.length; j++) {
        const value = values[offset + columns[j]];
        if (value >= lower[j] && value <= upper[j]) continue;
        if (!Number.isFinite(value)) return false;
        values[offset + columns[j]] = value < lower[j] ? lower[j] : upper[j];
      }
    }
    return true;
  };
}

/** Binds one map or clip of some columns without copying them. Returns undefined for any other subset. */
function bindSubsetInPlace(
  workspace: Workspace,
  { columns, operations, order }: SubsetOperation,
  chunk: Chunk,
): BoundOperation | undefined {
  const [operation] = operations;
  const retainsPositions =
    order.length === chunk.cols &&
    order.every((index, j) => j === (index < chunk.cols ? index : columns[index - chunk.cols]));
  if (operations.length !== 1 || !retainsPositions) return undefined;
  if (operation.kind === 'clip')
    return {
      output: chunk,
      run: composeRunners([bindFiniteCheck(workspace, chunk), bindClip(workspace, operation, chunk, columns)]),
    };
  if (operation.kind !== 'map') return undefined;
  const expand = (values: Float64Array | undefined, identity: number): Float64Array => {
    const expanded = createFilledArray(chunk.cols, identity);
    for (let i = 0; values && i < columns.length; i++) expanded[columns[i]] = values[i];
    return expanded;
  };
  const { shift, scale, offset, divide } = operation;
  const map = { shift: expand(shift, 0), scale: expand(scale, 1), offset: expand(offset, -0), divide };
  return { output: chunk, run: bindColumnMap(workspace, map, chunk.pointer) };
}

function bindSubset(
  workspace: Workspace,
  { columns, operations, order }: SubsetOperation,
  chunk: Chunk,
): BoundOperation {
  /** Copies column `sourceIndices[j] − indexOffset` of `source`, if in range, to column j of `target`. */
  const bindColumnCopy = (
    target: Chunk,
    source: Chunk,
    sourceIndices: readonly number[],
    indexOffset: number,
  ): ChunkRunner => {
    const pairs = sourceIndices.flatMap((sourceIndex, j) =>
      sourceIndex >= indexOffset && sourceIndex < indexOffset + source.cols ? [j, sourceIndex - indexOffset] : [],
    );
    const pairsPointer = workspace.copyInIndices(pairs);
    return (rowCount) => {
      workspace.kernels.copyColumns(
        target.pointer,
        target.cols,
        source.pointer,
        source.cols,
        rowCount,
        pairsPointer,
        pairs.length / 2,
      );
      return true;
    };
  };
  const selectedChunk = allocateChunk(workspace, chunk.rowCapacity, columns.length);
  const inner = bindOperations(workspace, operations, selectedChunk);
  const output = allocateChunk(workspace, chunk.rowCapacity, order.length);
  const runners = [
    bindFiniteCheck(workspace, chunk),
    bindColumnCopy(selectedChunk, chunk, columns, 0),
    inner.run,
    bindColumnCopy(output, chunk, order, 0),
    bindColumnCopy(output, inner.output, order, chunk.cols),
  ];
  return { output, run: composeRunners(runners) };
}

function bindKernel(workspace: Workspace, kernel: KernelOperation, chunk: Chunk): BoundOperation {
  const output = kernel.width === undefined ? chunk : allocateChunk(workspace, chunk.rowCapacity, kernel.width);
  const parameters = workspace.pin(kernel.parameters);
  const checkFinite = bindFiniteCheck(workspace, chunk);
  const run: ChunkRunner = (rowCount) => {
    if (!checkFinite(rowCount)) return false;
    kernel.run(workspace, { source: chunk.pointer, target: output.pointer, rows: rowCount, parameters });
    return true;
  };
  return { output, run };
}
