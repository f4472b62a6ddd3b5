import type { Matrix, MatrixLike } from '../linalg/matrix.ts';
import { isReproducible } from '../runtime/settings.ts';
import type { Saved } from '../utils/serialization.ts';
import {
  booleanValidator,
  createIntegerValidator,
  createNumberValidator,
  type Validator,
  validateOption,
  validateOptions,
} from '../utils/validation.ts';
import { runCoroutine, runCoroutineAsync } from './coroutine.ts';
import { type Evaluation, evaluateNetwork } from './evaluation.ts';
import { ExampleSource } from './example-source.ts';
import { computeActivations, computeForward, computeProbabilities, predictClasses } from './inference.ts';
import { computeLayerStatistics, type LayerReading } from './layer-statistics.ts';
import { Network } from './network.ts';
import type { LayerOperation } from './operations.ts';
import {
  type Activation,
  type AsyncTrainOptions,
  asyncTrainOptionSchema,
  type BackwardOptions,
  type ForwardOptions,
  type Loss,
  type LossOptions,
  lossOptionSchema,
  type MlpOptions,
  type Normalization,
  type OptimizerOptions,
  type OutputGradient,
  type Targets,
  type TrainOptions,
  type TrainResult,
  trainOptionSchema,
  validateMlpOptions,
  validateTrainOptions,
} from './options.ts';
import { deserializeNetwork, serializeNetwork } from './serialization.ts';
import { applyGradient, type GradientUpdate, runBackward } from './training/custom-loop.ts';
import type { Backward } from './training/gradient.ts';
import { trainNetwork } from './training/train-network.ts';

function createLayerIndexValidator(minIndex: number, maxIndex: number): Validator {
  return createNumberValidator(
    [`a layer index from ${minIndex} to ${maxIndex}`, `${minIndex} 到 ${maxIndex} 之间的层索引`],
    (index) => index >= minIndex && index <= maxIndex,
  );
}

/** A class index for each row or, under `mse`, the output matrix. */
export type Prediction<L extends Loss> = L extends 'mse' ? Matrix : Int32Array;

/** A fully connected neural network, for classification or regression. Rows are samples. */
export class Mlp<L extends Loss = 'cross-entropy'> {
  readonly #network: Network;

  constructor(options: MlpOptions<L>) {
    // Only `fromJSON` passes a `Network`, whose parameters are already set.
    if (options instanceof Network) {
      this.#network = options;
      return;
    }
    validateMlpOptions('Mlp', options);
    // Store the global `reproducible` setting in the network, so that it survives serialization.
    this.#network = new Network({ ...options, reproducible: options.reproducible ?? (isReproducible() || undefined) });
    this.#network.initializeParameters(options.init);
  }

  /** Deserializes the result of `toJSON`, or its JSON text. Resumed training is bit-identical to uninterrupted training. */
  static fromJSON<L extends Loss = 'cross-entropy'>(json: unknown): Mlp<L> {
    return new Mlp(deserializeNetwork(json) as MlpOptions as MlpOptions<L>);
  }

  get layers(): readonly number[] {
    return this.#network.layers;
  }

  get activation(): Activation | readonly Activation[] {
    return this.#network.activation;
  }

  get normalization(): Normalization {
    return this.#network.normalization;
  }

  get dropout(): number {
    return this.#network.dropout;
  }

  get loss(): L {
    return this.#network.loss as L;
  }

  /**
   * For each layer the weights (inputs × outputs, row-major), the biases and, if it is normalized, the gains and the
   * shifts. This is the live array: writing to it modifies the network.
   */
  get parameters(): Float64Array {
    return this.#network.parameters;
  }

  /** The operations of the forward pass, in order. Their arrays are views: writing to them modifies the network. */
  get operations(): LayerOperation[] {
    return this.#network.operations.flat().map((operation) => ({ ...operation }));
  }

  /** Returns the logits (under `mse`, the outputs). `options` selects a layer range, such as an autoencoder's encoder. */
  forward(x: MatrixLike, options: ForwardOptions = {}): Matrix {
    validateOptions('forward', options, {
      from: createIntegerValidator(0),
      to: createIntegerValidator(0),
      training: booleanValidator,
    });
    const lastLayerIndex = this.layers.length - 1;
    const { from = 0, to = lastLayerIndex, training = false } = options;
    validateOption('forward', 'from', from, createLayerIndexValidator(0, lastLayerIndex - 1));
    validateOption('forward', 'to', to, createLayerIndexValidator(from + 1, lastLayerIndex));
    return computeForward(this.#network, x, 'forward', { from, to, training });
  }

  /** Returns the post-activation output of every hidden layer. */
  activations(x: MatrixLike): Matrix[] {
    return computeActivations(this.#network, x);
  }

  predict(x: MatrixLike): Prediction<L> {
    const network = this.#network;
    return (network.isClassifier ? predictClasses(network, x) : computeForward(network, x, 'predict')) as Prediction<L>;
  }

  /** Returns the softmax of the logits. Throws BAD_OPTION under `mse`. */
  probabilities(x: MatrixLike): Matrix {
    return computeProbabilities(this.#network, x);
  }

  evaluate(x: MatrixLike, y: Targets, options: LossOptions = {}): Evaluation {
    validateOptions('evaluate', options, lossOptionSchema);
    return runCoroutine(evaluateNetwork(this.#network, new ExampleSource(this.#network, x, y, 'evaluate', options)));
  }

  /** Returns the mean loss and its gradient in training mode, without dropout. Does not modify the network. */
  backward(
    x: MatrixLike,
    y: Targets | OutputGradient,
    options: BackwardOptions & { inputGradient: true },
  ): Backward & { inputGradient: Matrix };
  backward(x: MatrixLike, y: Targets | OutputGradient, options?: BackwardOptions): Backward;
  backward(x: MatrixLike, y: Targets | OutputGradient, options: BackwardOptions = {}): Backward {
    return runBackward(this.#network, x, y, options);
  }

  /** Runs one optimizer step on a result of `backward`, and updates the running statistics of batch normalization. */
  applyGradient(update: GradientUpdate, options: OptimizerOptions): void {
    applyGradient(this.#network, update, options);
  }

  /** Returns statistics for each layer after the input, from the same forward and backward pass as `backward`. */
  diagnose(x: MatrixLike, y: Targets): LayerReading[] {
    return computeLayerStatistics(this.#network, new ExampleSource(this.#network, x, y, 'diagnose'));
  }

  /** Resumes from the state of the previous call. On divergence, restores that state and throws a `Diverged` error. */
  train(x: MatrixLike, y: Targets, options: TrainOptions): TrainResult {
    validateTrainOptions('train', options, trainOptionSchema);
    return runCoroutine(trainNetwork(this.#network, x, y, options, 'train'));
  }

  /** Bit-identical to `train`, but yields to the event loop between chunks of steps. */
  async trainAsync(x: MatrixLike, y: Targets, options: AsyncTrainOptions): Promise<TrainResult> {
    validateTrainOptions('trainAsync', options, asyncTrainOptionSchema);
    return runCoroutineAsync(trainNetwork(this.#network, x, y, options, 'trainAsync'), options.signal);
  }

  /** Discards the optimizer state, which under Adam and RMSProp is two thirds of the serialized size. */
  resetOptimizer(): void {
    this.#network.resetOptimizer();
  }

  /** Serializes the network, its optimizer state and its position in the mini-batch sequence. */
  toJSON(): Saved {
    return serializeNetwork(this.#network);
  }
}
