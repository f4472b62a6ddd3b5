/** Runs training steps in chunks. The network is copied into and out of the workspace once per chunk. */
import type { Workspace } from '../../runtime/workspace.ts';
import type { Coroutine } from '../coroutine.ts';
import type { BatchPointers, ExampleSource } from '../example-source.ts';
import type { Network } from '../network.ts';
import { type NetworkBuffers, NO_SHUFFLE, partitionBatch } from '../network-buffers.ts';
import type { TrainOptions } from '../options.ts';
import { computeGradient, isSingleChunk } from './gradient.ts';
import { ParameterUpdater } from './parameter-updater.ts';

/** A larger dataset is never copied whole; each step chunk gathers only the rows that it samples. */
const MAX_DATASET_ENTRY_COUNT = 2 ** 22;
const MAX_GATHERED_ENTRY_COUNT = 2 ** 19;
const MAX_CHUNK_STEP_COUNT = 2 ** 16;

/** Trains one network on one dataset. The result is bit-identical for any division of the steps into chunks. */
export class StepRunner {
  private readonly network: Network;
  private readonly examples: ExampleSource;
  private readonly updater: ParameterUpdater;
  private readonly isSingleChunkBatch: boolean;
  /** `options.batchSize`, clamped to the row count. */
  readonly batchSize: number;

  constructor(network: Network, examples: ExampleSource, options: TrainOptions) {
    this.network = network;
    this.examples = examples;
    this.updater = new ParameterUpdater(network, examples.caller, options);
    this.batchSize = Math.min(options.batchSize ?? examples.rowCount, examples.rowCount);
    network.validateBatchSize(this.batchSize);
    this.isSingleChunkBatch = isSingleChunk(network, this.batchSize);
  }

  /** The largest `stepCount` that `runSteps` accepts. */
  get maxStepCount(): number {
    const { examples, batchSize } = this;
    if (!this.isSingleChunkBatch) return 1;
    if (!this.usesMiniBatches || this.canCopyDataset) return MAX_CHUNK_STEP_COUNT;
    return Math.ceil(MAX_GATHERED_ENTRY_COUNT / examples.entriesPerRow / batchSize);
  }

  /** Returns the loss of each step. Fewer than `stepCount` losses indicate divergence; the network is then unmodified. */
  *runSteps(stepCount: number): Coroutine<Float64Array> {
    const losses = this.isSingleChunkBatch ? this.runKernelSteps(stepCount) : yield* this.runChunkedStep();
    if (losses.length === stepCount && this.usesMiniBatches)
      this.network.state.shuffleOffset += stepCount * this.batchSize;
    return losses;
  }

  private runKernelSteps(stepCount: number): Float64Array {
    const { network, batchSize } = this;
    const partition = partitionBatch(network, batchSize, network.hasBatchNorm);
    let losses: Float64Array = new Float64Array(0);
    this.updater.runSteps(stepCount, partition, stepCount * batchSize * network.flopsPerRow, (workspace, buffers) => {
      this.loadBatches(workspace, buffers, stepCount);
      const lossPointer = workspace.alloc(stepCount);
      losses = workspace.copyOut(lossPointer, workspace.kernels.trainSteps(buffers.address, stepCount, lossPointer));
      return losses.length === stepCount;
    });
    return losses;
  }

  /** Runs one step on a batch that is too large for one `compute` call. */
  private *runChunkedStep(): Coroutine<Float64Array> {
    const { network, examples, batchSize } = this;
    const { loss, gradient, isResultFinite } = yield* computeGradient(network, examples, batchSize, 'train');
    return Float64Array.from(isResultFinite && this.updater.applyGradient(gradient) ? [loss] : []);
  }

  private get usesMiniBatches(): boolean {
    return this.batchSize < this.examples.rowCount;
  }

  private get canCopyDataset(): boolean {
    return this.examples.rowCount * this.examples.entriesPerRow <= MAX_DATASET_ENTRY_COUNT;
  }

  private loadBatches(workspace: Workspace, { address }: NetworkBuffers, stepCount: number): void {
    const { network, examples, batchSize } = this;
    const { shuffleOffset } = network.state;
    const sampledRowCount = stepCount * batchSize;
    const setBatches = (
      { x, y, rowWeights }: BatchPointers,
      rowCount: number,
      position = 0,
      shuffleKey = NO_SHUFFLE,
    ): void => {
      workspace.kernels.setBatchSource(address, x, rowCount, batchSize, position, shuffleKey);
      workspace.kernels.setTargets(address, examples.targetKind, y, rowWeights, false);
    };
    if (!this.usesMiniBatches) setBatches(examples.loadRows(workspace, 0, batchSize), batchSize);
    else if (this.canCopyDataset && sampledRowCount >= examples.rowCount / 2) {
      setBatches(
        examples.loadRows(workspace, 0, examples.rowCount),
        examples.rowCount,
        shuffleOffset,
        network.shuffleKey,
      );
    } else setBatches(examples.gatherShuffledRows(workspace, shuffleOffset, sampledRowCount), sampledRowCount);
  }
}
