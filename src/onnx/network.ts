/** Converts a network to ONNX nodes. */
import type { Loss, Mlp } from '../nn/index.ts';
import { type LayerOperation, LEAKY_SLOPE } from '../nn/operations.ts';
import type { OnnxGraph, Operand, TensorName } from './graph.ts';

const ACTIVATION_OPERATORS = { relu: 'Relu', tanh: 'Tanh', sigmoid: 'Sigmoid' };

export function addNetwork(graph: OnnxGraph, x: TensorName, network: Mlp<Loss>): TensorName {
  return network.operations.reduce((input, operation) => addLayer(graph, input, operation), x);
}

function addLayer(graph: OnnxGraph, x: TensorName, operation: LayerOperation): TensorName {
  const { apply } = graph;
  switch (operation.kind) {
    case 'dense': {
      const weights = graph.addConstant(operation.weights, [operation.inputs, operation.width]);
      return apply('Add', apply('MatMul', x, weights), operation.biases);
    }
    case 'batch-norm':
      return addNormalization(graph, apply('Sub', x, operation.mean), operation.variance, operation);
    case 'layer-norm': {
      const centeredInput = apply('Sub', x, graph.reduceRows('ReduceMean', x));
      const variance = graph.reduceRows('ReduceMean', apply('Mul', centeredInput, centeredInput));
      return addNormalization(graph, centeredInput, variance, operation);
    }
    case 'activation':
      if (operation.activation !== 'leaky-relu') return apply(ACTIVATION_OPERATORS[operation.activation], x);
      // LeakyRelu would round the slope to float32.
      return apply('Max', x, apply('Mul', x, LEAKY_SLOPE));
    case 'dropout':
      return x;
  }
}

function addNormalization(
  { apply }: OnnxGraph,
  centeredInput: TensorName,
  variance: Operand,
  { gains, shifts, epsilon }: Extract<LayerOperation, { gains: Float64Array }>,
): TensorName {
  const std = apply('Sqrt', apply('Add', variance, epsilon));
  return apply('Add', apply('Mul', apply('Div', centeredInput, std), gains), shifts);
}
