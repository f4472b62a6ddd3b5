/** Converts a `Predictor` to ONNX nodes, as in src/ensemble/inference.ts. */
import type { Ensemble, Label } from '../ensemble/ensemble.ts';
import { Mlp } from '../nn/index.ts';
import type { OnnxGraph, TensorName } from './graph.ts';
import { addNetwork } from './network.ts';
import { addPreprocessor } from './preprocessor.ts';
import type { DataType } from './proto.ts';

/** Adds the outputs `prediction` and, for classes, `probabilities`. `columns` are the graph's inputs. */
export function addEnsembleOutputs(graph: OnnxGraph, columns: TensorName[], ensemble: Ensemble): void {
  const { apply, dtype } = graph;
  const { members, classes, classSizes, balanced, target, outputRange } = ensemble;
  const outputs = members.flatMap(({ preprocessor, networks }) => {
    const features = addPreprocessor(graph, columns, preprocessor);
    return networks.map((network) => {
      const output = addNetwork(graph, features, Mlp.fromJSON(network.toJSON()));
      return target ? output : apply('Softmax', output);
    });
  });
  const mean = apply('Div', apply('Sum', ...outputs), outputs.length);

  if (target) {
    const [standardization] = target.steps;
    const values = apply('Add', apply('Mul', mean, standardization.scale), standardization.mean);
    const prediction = apply(
      'Squeeze',
      outputRange ? graph.addClip(values, ...outputRange) : values,
      graph.addIndexConstant([1]),
    );
    graph.addOutput(graph.addCast(prediction, dtype), { name: 'prediction', type: dtype });
    return;
  }
  const scores = balanced
    ? apply(
        'Div',
        mean,
        Float64Array.from(classSizes, (size) => size || Infinity),
      )
    : mean;
  const { type, data } = encodeClasses(classes);
  const classIndex = graph.addNode('ArgMax', [scores], { axis: 1, keepdims: 0 });
  graph.addOutput(apply('Gather', graph.addInitializer(type, [classes.length], data), classIndex), {
    name: 'prediction',
    type,
  });
  graph.addOutput(graph.addCast(mean, dtype), { name: 'probabilities', type: dtype, columnCount: classes.length });
}

function encodeClasses(classes: readonly Label[]): { type: DataType; data: Uint8Array | string[] } {
  if (classes.every((label) => typeof label === 'boolean'))
    return { type: 'bool', data: Uint8Array.from(classes, Number) };
  if (!classes.every((label) => typeof label === 'number')) return { type: 'string', data: classes.map(String) };
  return classes.every(Number.isSafeInteger)
    ? { type: 'int64', data: new Uint8Array(BigInt64Array.from(classes, BigInt).buffer) }
    : { type: 'float64', data: new Uint8Array(Float64Array.from(classes).buffer) };
}
