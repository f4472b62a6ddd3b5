import { Random } from '../runtime/random.ts';
import { createError } from './errors.ts';
import {
  type Architecture,
  buildOperations,
  countParameters,
  countStatistics,
  getActivation,
  type LayerOperation,
} from './operations.ts';
import { createOptimizerState, type OptimizerState } from './optimizers.ts';
import type { Init, Loss, MlpOptions, Normalization } from './options.ts';

/** At this count, the parameters, their gradient and Adam's two moments fill half of the WebAssembly memory. */
const MAX_PARAMETER_COUNT = 2 ** 25;
const CHUNK_ENTRY_COUNT = 2 ** 19;
const CHUNK_FLOPS = 2e8;
/** 1 GiB of float64 entries. */
const MAX_BATCH_ENTRY_COUNT = 2 ** 27;

/** The mutable training state, excluding the parameters and the running statistics. */
export interface TrainingState extends OptimizerState {
  /** The total number of rows sampled by mini-batches: the offset into the shuffled sequence. */
  shuffleOffset: number;
  /** The total number of steps, across optimizers. Seeds the dropout masks. */
  totalStepCount: number;
}

/** The internal state of an `Mlp`, shared by the modules of this directory. */
export class Network implements Architecture {
  readonly layers: readonly number[];
  readonly activation: Architecture['activation'];
  readonly normalization: Normalization;
  readonly dropout: number;
  readonly loss: Loss;
  readonly seed: number;
  readonly reproducible?: boolean;
  readonly parameters: Float64Array;
  /** For each batch normalization, its running means and then its running variances. */
  readonly statistics: Float64Array;
  /** The operations of each layer after the input. */
  readonly operations: LayerOperation[][];
  /** The approximate cost of one row's forward and backward pass. */
  readonly flopsPerRow: number;
  /** Rows per `compute` call. Bounds both memory use and the time between yields. */
  readonly chunkRowCount: number;
  /** The row limit for passes that cannot be chunked: batch normalization and `diagnose`. */
  readonly maxBatchRowCount: number;
  /** The random keys of the mini-batch order and of the dropout masks. */
  readonly shuffleKey: number;
  readonly dropoutKey: number;
  /** Caller arrays whose entries have all been validated once. */
  readonly validatedInputs = new WeakSet<object>();
  state: TrainingState = { ...createOptimizerState('sgd', 0), shuffleOffset: 0, totalStepCount: 0 };

  constructor(options: MlpOptions) {
    const { layers, activation = 'tanh', normalization = 'none' } = options;
    this.layers = Object.freeze([...layers]);
    this.activation = typeof activation === 'string' ? activation : Object.freeze([...activation]);
    this.normalization = normalization;
    this.dropout = options.dropout ?? 0;
    this.loss = options.loss ?? 'cross-entropy';
    this.seed = options.seed ?? 0;
    this.reproducible = options.reproducible;
    const parameterCount = countParameters(layers, normalization);
    if (parameterCount > MAX_PARAMETER_COUNT)
      throw createError('tooManyParameters', { parameters: parameterCount, limit: MAX_PARAMETER_COUNT });
    this.parameters = new Float64Array(parameterCount);
    this.statistics = new Float64Array(countStatistics(layers, normalization));
    this.operations = buildOperations(this, this.parameters, this.statistics);

    const unitCount = layers.reduce((sum, width) => sum + width);
    this.flopsPerRow = 4 * parameterCount + 40 * unitCount;
    // The lower bounds amortize the cost of copying the parameters in for each chunk.
    this.chunkRowCount = Math.floor(
      Math.min(Math.max(64, CHUNK_ENTRY_COUNT / unitCount), Math.max(256, CHUNK_FLOPS / this.flopsPerRow)),
    );
    // On average an operation has at most two buffers; the inputs and the targets have one each.
    const entriesPerRow = this.operations
      .flat()
      .reduce((sum, { width }) => sum + 2 * width, layers[0] + this.outputCount);
    this.maxBatchRowCount = Math.floor(MAX_BATCH_ENTRY_COUNT / entriesPerRow);
    this.shuffleKey = this.createRandomStream('batches').seed;
    this.dropoutKey = this.createRandomStream('dropout').seed;
  }

  get isClassifier(): boolean {
    return this.loss === 'cross-entropy';
  }

  get outputCount(): number {
    return this.layers[this.layers.length - 1];
  }

  /** If true, the rows of a training batch are coupled through the batch statistics. */
  get hasBatchNorm(): boolean {
    return this.statistics.length > 0;
  }

  /** Samples the weights. Each layer has its own random stream, so its weights do not depend on other layers' shapes. */
  initializeParameters(requestedInit?: Init): void {
    for (const [layerIndex, operations] of this.operations.entries()) {
      const activation = getActivation(this, layerIndex + 1);
      const init = requestedInit ?? (activation === 'relu' || activation === 'leaky-relu' ? 'he' : 'xavier');
      for (const operation of operations) {
        if ('gains' in operation) operation.gains.fill(1);
        if ('variance' in operation) operation.variance.fill(1);
        if (operation.kind !== 'dense') continue;
        const { inputs, width, weights } = operation;
        const std = typeof init === 'number' ? init : Math.sqrt(2 / (init === 'he' ? inputs : inputs + width));
        const random = this.createRandomStream('weights').deriveStream(layerIndex + 1);
        for (let i = 0; i < weights.length; i++) weights[i] = std * random.nextNormal();
      }
    }
  }

  resetOptimizer(): void {
    this.state = { ...this.state, ...createOptimizerState('sgd', 0) };
  }

  /** Under batch normalization, throws unless `rowCount` is from 2 to `maxBatchRowCount`. */
  validateBatchSize(rowCount: number): void {
    const { hasBatchNorm, maxBatchRowCount } = this;
    if (!hasBatchNorm) return;
    if (rowCount < 2) throw createError('batchOfOne', {});
    if (rowCount > maxBatchRowCount) throw createError('batchTooLarge', { rows: rowCount, limit: maxBatchRowCount });
  }

  /** Throws NON_FINITE unless `nonFiniteIndex`, the index of the first non-finite parameter, is −1. */
  assertFiniteParameters(nonFiniteIndex: number, caller: string): void {
    if (nonFiniteIndex < 0) return;
    throw createError('nonFiniteParameter', { caller, index: nonFiniteIndex, value: this.parameters[nonFiniteIndex] });
  }

  /** Returns a function that restores the current parameters, running statistics and training state. */
  createCheckpoint(): () => void {
    const [parameters, statistics] = [this.parameters.slice(), this.statistics.slice()];
    const state = { ...this.state, moments: this.state.moments.map((moment) => moment.slice()) };
    return () => {
      this.parameters.set(parameters);
      this.statistics.set(statistics);
      this.state = state;
    };
  }

  private createRandomStream(label: string): Random {
    return new Random(this.seed).deriveStream(label);
  }
}
