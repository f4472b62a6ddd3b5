/** Implements `Preprocessor.transformAsync`: chunks of rows are distributed over the worker pool. */
import { decodeCategorical, encodeCategorical } from '../../data/data-frame.ts';
import { createZeroMatrix } from '../../linalg/matrix.ts';
import { getThreadLimit } from '../../runtime/settings.ts';
import type { WorkerService } from '../../runtime/worker-pool/service.ts';
import { runOnWorkerPool } from '../../runtime/worker-pool/worker-pool.ts';
import { yieldToEventLoop } from '../../utils/event-loop.ts';
import type { SpheringError } from '../../utils/sphering-error.ts';
import type { InputOptions, InputRows, PreprocessorInput } from '../input/input-rows.ts';
import type { OutputMatrix, Pipeline } from '../pipeline/pipeline.ts';
import { getStageWidths, type Transform } from '../pipeline/transform.ts';
import { convertTable, estimateInputSize } from './input-conversion.ts';
import { type AsyncOptions, runWithProgress } from './progress-meter.ts';
import { createTransformHandler, type TransformReply, type TransformRequest } from './transform-handler.ts';

/** Bounds the duration of the main-thread task that copies one chunk. */
const CHUNK_ENTRY_COUNT = 2 ** 19;
/** A categorical cell takes as long to copy as this many numbers. */
const CATEGORY_CELL_COST = 16;
/** The time per entry of an affine stage without its product, and of any other stage, in floating-point operations. */
const AFFINE_ENTRY_FLOPS = 30;
const NONLINEAR_ENTRY_FLOPS = 200;
/** A call below this flop count runs on the calling thread. */
const MIN_WORKER_FLOPS = 2e7;
/** The cost that justifies starting one more worker. */
const FLOPS_PER_WORKER = 5e8;

/** The parts of a call that depend on the private state of its `Preprocessor`. */
export interface TransformCall {
  transform: Transform;
  inputOptions: InputOptions;
  getPipeline(): Pipeline;
  /** Validates `table`, the converted input, and returns it with the matrix that receives its output. */
  prepareMatrices(table: PreprocessorInput): { input: InputRows; out: OutputMatrix };
}

/** Copies rows of `input`. A chunk has its own dictionaries, so its size does not depend on the other rows. */
function copyChunk(
  input: InputRows,
  startRow: number,
  rowCount: number,
): { chunk: PreprocessorInput; transfer: ArrayBuffer[] } {
  const numbers = createZeroMatrix(rowCount, input.cols);
  input.copyNumericRows(startRow, rowCount, numbers.data);
  const categoricals = input.categoricals.map(({ codes, categories }) =>
    encodeCategorical(decodeCategorical({ codes: codes.subarray(startRow, startRow + rowCount), categories })),
  );
  const schema = input.forms?.map(({ name, kind }) => ({ name, kind }));
  return {
    chunk: schema ? { schema, rowCount, numbers, categoricals } : numbers,
    transfer: [numbers.data.buffer as ArrayBuffer],
  };
}

function estimateRowFlops({ stages }: Transform, widths: readonly number[]): number {
  return stages.reduce((sum, stage, i) => {
    if (stage.kind !== 'affine') return sum + Math.max(widths[i], widths[i + 1]) * NONLINEAR_ENTRY_FLOPS;
    return sum + widths[i] * (AFFINE_ENTRY_FLOPS + (stage.basis ? 2 * widths[i + 1] : 0));
  }, widths[0]);
}

export function runTransformAsync(
  { transform, inputOptions, getPipeline, prepareMatrices }: TransformCall,
  x: PreprocessorInput,
  options: AsyncOptions,
): Promise<OutputMatrix> {
  const widths = getStageWidths(transform);
  const rowFlops = estimateRowFlops(transform, widths);
  const { rowCount, conversionFlops } = estimateInputSize(x);
  const totalFlops = conversionFlops + (inputOptions.rows?.length ?? rowCount) * rowFlops;
  const conversionShare = conversionFlops / (totalFlops || 1);
  const service: WorkerService<TransformRequest, TransformReply> = {
    loadSource: () => import('../../generated/transform-worker.ts'),
    createHandler() {
      const handleRequest = createTransformHandler(getPipeline);
      return (request) => yieldToEventLoop().then(() => handleRequest(request));
    },
    reproducible: transform.reproducible,
  };

  return runWithProgress(options, totalFlops, async (signal, recordWork) => {
    const onProgress = (fraction: number): void => recordWork(conversionShare * fraction);
    const { input, out } = prepareMatrices(await convertTable(x, inputOptions, { signal, onProgress }));
    const entriesPerRow = Math.max(...widths) + CATEGORY_CELL_COST * input.categoricals.length;
    const chunkRowCount = Math.ceil(CHUNK_ENTRY_COUNT / entriesPerRow);
    const flops = input.rowCount * rowFlops;
    const maxWorkerCount = Math.min(getThreadLimit(), input.rowCount / chunkRowCount, flops / FLOPS_PER_WORKER);
    const size = flops < MIN_WORKER_FLOPS ? 0 : Math.ceil(maxWorkerCount);
    const isFloat32 = out.data.BYTES_PER_ELEMENT === 4;
    let [nextRow, completedRowCount] = [0, 0];

    await runOnWorkerPool(service, { size, signal }, async (sendRequest) => {
      while (nextRow < input.rowCount) {
        const [startRow, rowCount] = [nextRow, Math.min(chunkRowCount, input.rowCount - nextRow)];
        nextRow += rowCount;
        const { chunk, transfer } = copyChunk(input, startRow, rowCount);
        const data = await sendRequest({ transform, chunk, isFloat32 }, { transfer }).catch((error: SpheringError) => {
          // The handler's row indices are relative to the chunk. Repeating it here throws with those of `x`.
          if (!signal.aborted && error.code === 'NON_FINITE') {
            getPipeline().run(input, { data: out.data.slice(0, rowCount * out.cols) }, startRow, rowCount);
          }
          throw error;
        });
        out.data.set(data, startRow * out.cols);
        completedRowCount += rowCount;
        recordWork(conversionShare + ((1 - conversionShare) * completedRowCount) / input.rowCount);
      }
    });
    return out;
  });
}
