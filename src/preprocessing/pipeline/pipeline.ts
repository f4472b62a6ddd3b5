/** Runs a transform's operations over the input, one chunk of rows at a time. */
import type { LocalizedText } from '../../i18n/localizer.ts';
import { compute } from '../../runtime/compute.ts';
import type { SpheringError } from '../../utils/sphering-error.ts';
import { forEachChunk, getChunkSize } from '../chunks.ts';
import type { InputRows } from '../input/input-rows.ts';
import { allocateChunk, bindOperations } from './bindings.ts';
import { type EncodeOperation, getOperationWidth, type Operation } from './operations.ts';

/** Parameters are pinned only for small batches and large arrays; otherwise the cost of copying them is negligible. */
const MAX_PINNED_ROWS = 64;
const MIN_PINNED_ELEMENTS = 2048;
/** Prefaulting does not benefit an output smaller than one memory page. */
const PAGE_ELEMENT_COUNT = 512;

/** A matrix that can receive a transform's output. */
export interface OutputMatrix {
  rows: number;
  cols: number;
  data: Float64Array | Float32Array;
}

export interface OutputBuffer {
  data: Float64Array | Float32Array;
  /** Whether `data` is newly allocated and zero-filled, so that its pages can be prefaulted. */
  isNewlyAllocated?: boolean;
}

export class Pipeline {
  readonly outputWidth: number;
  private readonly operations: Operation[];
  private readonly encodeOperation?: EncodeOperation;
  private readonly reproducible?: boolean;
  /** The hint appended to the NON_FINITE error for a NaN input. */
  private readonly hint?: LocalizedText;
  /** The matrices of the products and the parameters of the kernels. */
  private readonly parameterArrays: Float64Array[] = [];
  /** Counts only the multithreaded operations. */
  private flopsPerRow = 0;
  private maxWidth = 0;

  constructor(operations: Operation[], inputWidth: number, reproducible?: boolean, hint?: LocalizedText) {
    this.operations = operations;
    this.encodeOperation = operations[0]?.kind === 'encode' ? operations[0] : undefined;
    this.reproducible = reproducible;
    this.hint = hint;
    this.outputWidth = this.collectRequirements(operations, inputWidth);
  }

  /** Writes the output for `rowCount` rows of `input`, beginning at `startRow`, to `data`. */
  run(input: InputRows, { data, isNewlyAllocated }: OutputBuffer, startRow = 0, rowCount = input.rowCount): void {
    const { encodeOperation, outputWidth, flopsPerRow } = this;
    compute({ flops: rowCount * flopsPerRow, reproducible: this.reproducible }, (workspace) => {
      for (const parameters of this.parameterArrays)
        if (rowCount <= MAX_PINNED_ROWS && parameters.length >= MIN_PINNED_ELEMENTS) workspace.pin(parameters);
      const chunkSize = getChunkSize(rowCount, this.maxWidth, flopsPerRow > 0 ? 'product' : 'columnwise');
      const chunk = allocateChunk(workspace, chunkSize, encodeOperation?.width ?? input.cols);
      const { output, run } = bindOperations(workspace, this.operations, chunk);
      const isFloat32 = data.BYTES_PER_ELEMENT === 4;
      const inputView = workspace.getView(chunk.pointer, chunkSize * chunk.cols);
      const float64View = workspace.getView(output.pointer, chunkSize * outputWidth);
      const outputView = isFloat32
        ? new Float32Array(float64View.buffer, output.pointer, float64View.length)
        : float64View;

      forEachChunk(rowCount, chunkSize, (chunkStart, chunkRowCount) => {
        if (encodeOperation) encodeOperation.writeRows(input, startRow + chunkStart, chunkRowCount, inputView);
        else input.copyNumericRows(startRow + chunkStart, chunkRowCount, inputView);
        const length = chunkRowCount * outputWidth;
        const processChunk = (): void => {
          const isResultFinite =
            run(chunkRowCount) && (!isFloat32 || workspace.kernels.convertToFloat32(output.pointer, length));
          if (!isResultFinite) throw this.createNonFiniteError(input, startRow + chunkStart, chunkRowCount);
        };
        const offset = chunkStart * outputWidth;
        if (isNewlyAllocated && length >= PAGE_ELEMENT_COUNT)
          workspace.runWithPrefault(data.subarray(offset, offset + length) as Float64Array, processChunk);
        else processChunk();
        data.set(chunkRowCount === chunkSize ? outputView : outputView.subarray(0, length), offset);
      });
    });
  }

  private createNonFiniteError(input: InputRows, startRow: number, chunkRowCount: number): SpheringError {
    const hasImputation = this.operations.some(({ kind }) => kind === 'fill');
    return input.createNonFiniteError(
      startRow,
      chunkRowCount,
      (j) => hasImputation || this.encodeOperation?.skipsColumn(j) === true,
      this.hint,
    );
  }

  /** Updates `parameterArrays`, `flopsPerRow` and `maxWidth` for `operations`, and returns their output width. */
  private collectRequirements(operations: Operation[], inputWidth: number): number {
    let width = inputWidth;
    this.maxWidth = Math.max(this.maxWidth, width);
    for (const operation of operations) {
      if (operation.kind === 'subset') this.collectRequirements(operation.operations, operation.columns.length);
      if (operation.kind === 'kernel') {
        this.parameterArrays.push(operation.parameters);
        this.flopsPerRow += operation.flops ?? 0;
      }
      for (const factor of operation.kind === 'product' ? [operation.first, operation.second] : []) {
        if (factor) this.parameterArrays.push(factor.data);
        this.flopsPerRow += 2 * (factor?.data.length ?? 0);
      }
      width = getOperationWidth(operation, width);
      this.maxWidth = Math.max(this.maxWidth, width);
    }
    return width;
  }
}
