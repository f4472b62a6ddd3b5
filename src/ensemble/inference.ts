/** Ensemble inference. Each chunk of rows is encoded once, and stays in the workspace until the last network. */
import type { DataFrame } from '../data/data-frame.ts';
import { createZeroMatrix, type Matrix } from '../linalg/matrix.ts';
import type { FrozenMlp } from '../nn/frozen-mlp.ts';
import { InputRows } from '../preprocessing/input/input-rows.ts';
import { allocateChunk, bindOperations, type Chunk } from '../preprocessing/pipeline/bindings.ts';
import type { Operation } from '../preprocessing/pipeline/operations.ts';
import { isStepStage, type Stage } from '../preprocessing/pipeline/stages/stage.ts';
import { getStageWidths } from '../preprocessing/pipeline/transform.ts';
import { compute } from '../runtime/compute.ts';
import type { Workspace } from '../runtime/workspace.ts';
import type { Ensemble } from './ensemble.ts';

/** Enough rows to amortize copying in each network's parameters, and few enough for the activations to stay in cache. */
const MAX_CHUNK_ROW_COUNT = 512;
/** Bounds memory use, because transformed rows can have far more columns than the input. */
const MAX_CHUNK_ELEMENT_COUNT = 2 ** 20;

interface CompiledMember {
  /** Encoding, imputation and clipping. Members for which those stages are equal share one array. */
  inputOperations: Operation[];
  methodOperations: Operation[];
  networks: readonly FrozenMlp[];
}

/** A range of rows of the input. */
interface RowRange {
  input: InputRows;
  startRow: number;
  rowCount: number;
}

function isMethodStage(stage: Stage): boolean {
  return isStepStage(stage) && stage.kind !== 'clip';
}

function compileMembers({ members }: Ensemble): CompiledMember[] {
  const operationsByStages = new Map<string, Operation[]>();
  return members.map(({ preprocessor, networks }) => {
    const { stages } = preprocessor.getTransform();
    const inputStages = stages.slice(0, stages.some(isMethodStage) ? stages.findIndex(isMethodStage) : undefined);
    const stageOperations = preprocessor.getCompiledStages().map(({ operations }) => operations);
    const key = JSON.stringify(inputStages);
    const inputOperations = operationsByStages.get(key) ?? stageOperations.slice(0, inputStages.length).flat();
    operationsByStages.set(key, inputOperations);
    return {
      inputOperations,
      methodOperations: stageOperations.slice(inputStages.length).flat(),
      networks,
    };
  });
}

/** Runs `operations` on `chunk`, which holds the rows of `range` and is overwritten. Returns their output. */
function runOperations(workspace: Workspace, operations: Operation[], chunk: Chunk, range: RowRange): Chunk {
  const { output, run } = bindOperations(workspace, operations, chunk);
  if (!run(range.rowCount)) throw range.input.createNonFiniteError(range.startRow, range.rowCount, () => true);
  return output;
}

function encodeRows(workspace: Workspace, operations: Operation[], range: RowRange): Chunk {
  const { input, startRow, rowCount } = range;
  const encodeOperation = operations[0]?.kind === 'encode' ? operations[0] : undefined;
  const chunk = allocateChunk(workspace, rowCount, encodeOperation?.width ?? input.cols);
  const target = workspace.getView(chunk.pointer, rowCount * chunk.cols);
  if (encodeOperation) encodeOperation.writeRows(input, startRow, rowCount, target);
  else input.copyNumericRows(startRow, rowCount, target);
  return runOperations(workspace, operations, chunk, range);
}

function addInPlace(total: Float64Array, values: Float64Array): void {
  for (let i = 0; i < total.length; i++) total[i] += values[i];
}

export class CompiledEnsemble {
  /** The number of classes, or 1 for regression. */
  readonly outputWidth: number;
  /** The approximate cost of one row, in the networks and in any whitening. */
  readonly flopsPerRow: number = 0;
  private readonly ensemble: Ensemble;
  private readonly members: CompiledMember[];
  private readonly networkCount: number = 0;
  private readonly chunkRowCount: number;

  constructor(ensemble: Ensemble) {
    this.ensemble = ensemble;
    this.members = compileMembers(ensemble);
    this.outputWidth = ensemble.classes.length || 1;
    const widths = ensemble.members.flatMap(({ preprocessor }) => getStageWidths(preprocessor.getTransform()));
    this.chunkRowCount = Math.min(
      MAX_CHUNK_ROW_COUNT,
      Math.ceil(MAX_CHUNK_ELEMENT_COUNT / Math.max(this.outputWidth, ...widths)),
    );
    for (const { methodOperations, networks } of this.members) {
      this.networkCount += networks.length;
      for (const network of networks) this.flopsPerRow += network.flopsPerRow;
      this.flopsPerRow += countProductFlops(methodOperations);
    }
  }

  /** Yields the class probabilities, or the regression predictions in the target's units, one chunk of rows at a time. */
  *computeOutputChunks(frame: DataFrame, caller: string): Generator<Matrix> {
    const { members, target, outputRange } = this.ensemble;
    const input = new InputRows(frame, { caller, name: 'rows', forms: members[0].preprocessor.forms });
    for (let startRow = 0; startRow < input.rowCount; startRow += this.chunkRowCount) {
      const rowCount = Math.min(this.chunkRowCount, input.rowCount - startRow);
      const meanOutputs = this.averageNetworkOutputs({ input, startRow, rowCount });
      const outputs = target?.inverseTransform(meanOutputs) ?? meanOutputs;
      for (let i = 0; outputRange && i < rowCount; i++)
        outputs.data[i] = Math.min(Math.max(outputs.data[i], outputRange[0]), outputRange[1]);
      yield outputs;
    }
  }

  /** Returns the chunks of `computeOutputChunks` as one matrix. */
  computeOutputs(frame: DataFrame, caller: string): Matrix {
    const result = createZeroMatrix(frame.rowCount, this.outputWidth);
    let offset = 0;
    for (const { data } of this.computeOutputChunks(frame, caller)) {
      result.data.set(data, offset);
      offset += data.length;
    }
    return result;
  }

  private averageNetworkOutputs(range: RowRange): Matrix {
    const { startRow, rowCount } = range;
    const mean = createZeroMatrix(rowCount, this.outputWidth);
    const { reproducible } = this.ensemble.members[0].preprocessor.getTransform();
    compute({ flops: rowCount * this.flopsPerRow, reproducible }, (workspace) => {
      const encodedChunks = new Map<Operation[], Chunk>();
      for (const { inputOperations, methodOperations, networks } of this.members) {
        const encoded = encodedChunks.get(inputOperations) ?? encodeRows(workspace, inputOperations, range);
        encodedChunks.set(inputOperations, encoded);
        // The scopes make every member, and every network, reuse the same cached addresses.
        workspace.withScope(() => {
          const chunk = allocateChunk(workspace, rowCount, encoded.cols);
          workspace.kernels.copy(chunk.pointer, encoded.pointer, rowCount * encoded.cols);
          const { pointer } = runOperations(workspace, methodOperations, chunk, range);
          for (const network of networks) {
            workspace.withScope(() => {
              const outputs = network.runInWorkspace(workspace, pointer, startRow, rowCount);
              addInPlace(mean.data, workspace.getView(outputs, mean.data.length));
            });
          }
        });
      }
    });
    for (let i = 0; i < mean.data.length; i++) mean.data[i] /= this.networkCount;
    return mean;
  }
}

function countProductFlops(operations: readonly Operation[]): number {
  return operations.reduce((total, operation) => {
    if (operation.kind === 'subset') return total + countProductFlops(operation.operations);
    if (operation.kind !== 'product') return total;
    return total + 2 * (operation.first.data.length + (operation.second?.data.length ?? 0));
  }, 0);
}
