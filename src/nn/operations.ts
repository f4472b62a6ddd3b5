/** A network as a list of operations, whose arrays are views of its `parameters` and `statistics`. */
import { NORM_EPSILON } from '../generated/constants.ts';
import type { Activation, Normalization } from './options.ts';

export { LEAKY_SLOPE } from '../generated/constants.ts';

interface AffineParameters {
  gains: Float64Array;
  shifts: Float64Array;
  epsilon: number;
}

/** One operation of the forward pass. Its output has `width` entries per row. */
export type LayerOperation = { readonly width: number } & Readonly<
  /** x·weights + biases, with the weights inputs × width and row-major. */
  | { kind: 'dense'; inputs: number; weights: Float64Array; biases: Float64Array }
  /** gains·(x − mean)/√(variance + epsilon) + shifts, with each column's running mean and variance. */
  | ({ kind: 'batch-norm'; mean: Float64Array; variance: Float64Array } & AffineParameters)
  /** The same formula, with each row's mean and variance. */
  | ({ kind: 'layer-norm' } & AffineParameters)
  | { kind: 'activation'; activation: Exclude<Activation, 'linear'> }
  /** Applied only during training. */
  | { kind: 'dropout'; rate: number }
>;

export interface Architecture {
  layers: readonly number[];
  activation: Activation | readonly Activation[];
  normalization: Normalization;
  dropout: number;
}

function countHiddenUnits(layers: readonly number[]): number {
  return layers.slice(1, -1).reduce((sum, width) => sum + width, 0);
}

export function countParameters(layers: readonly number[], normalization: Normalization = 'none'): number {
  const denseParameterCount = layers
    .slice(1)
    .reduce((count, width, layerIndex) => count + (layers[layerIndex] + 1) * width, 0);
  return denseParameterCount + (normalization === 'none' ? 0 : 2 * countHiddenUnits(layers));
}

export function countStatistics(layers: readonly number[], normalization?: Normalization): number {
  return normalization === 'batch' ? 2 * countHiddenUnits(layers) : 0;
}

/** Returns the activation of hidden layer `layerIndex` (1-based). A larger index selects the last hidden layer. */
export function getActivation({ activation }: Architecture, layerIndex: number): Activation {
  return typeof activation === 'string' ? activation : (activation[layerIndex - 1] ?? activation.at(-1) ?? 'linear');
}

/** Returns a bump allocator: each call returns a view of the next `count` entries of `values`. */
function createSubarrayAllocator(values: Float64Array): (count: number) => Float64Array {
  let end = 0;
  return (count) => {
    end += count;
    return values.subarray(end - count, end);
  };
}

/** Returns the operations of each layer after the input. Their order defines the layout of `parameters` and `statistics`. */
export function buildOperations(
  architecture: Architecture,
  parameters: Float64Array,
  statistics: Float64Array,
): LayerOperation[][] {
  const { layers, normalization, dropout } = architecture;
  const [allocateParameters, allocateStatistics] = [parameters, statistics].map(createSubarrayAllocator);
  return layers.slice(1).map((width, layerIndex) => {
    const inputs = layers[layerIndex];
    const operations: LayerOperation[] = [
      { kind: 'dense', width, inputs, weights: allocateParameters(inputs * width), biases: allocateParameters(width) },
    ];
    if (layerIndex === layers.length - 2) return operations;
    if (normalization !== 'none') {
      const affineParameters = {
        width,
        gains: allocateParameters(width),
        shifts: allocateParameters(width),
        epsilon: NORM_EPSILON,
      };
      operations.push(
        normalization === 'layer'
          ? { kind: 'layer-norm', ...affineParameters }
          : {
              kind: 'batch-norm',
              ...affineParameters,
              mean: allocateStatistics(width),
              variance: allocateStatistics(width),
            },
      );
    }
    const activation = getActivation(architecture, layerIndex + 1);
    if (activation !== 'linear') operations.push({ kind: 'activation', width, activation });
    if (dropout > 0) operations.push({ kind: 'dropout', width, rate: dropout });
    return operations;
  });
}
