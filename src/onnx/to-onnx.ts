import type { ColumnForm } from '../data/typed-rows.ts';
import { Predictor } from '../ensemble/index.ts';
import { type Loss, Mlp } from '../nn/index.ts';
import { Preprocessor } from '../preprocessing/index.ts';
import {
  createArrayValidator,
  createEnumValidator,
  createUnionValidator,
  createValidator,
  type OptionSchema,
  validateOption,
  validateOptions,
} from '../utils/validation.ts';
import { createError } from './errors.ts';
import { OnnxGraph, type Precision, type TensorName } from './graph.ts';
import { addNetwork } from './network.ts';
import { addEnsembleOutputs } from './predictor.ts';
import { addColumnInputs, addPreprocessor } from './preprocessor.ts';

type ChainableModel = Preprocessor | Mlp<Loss>;
export type ExportableModel = ChainableModel | Predictor;

export interface OnnxOptions {
  /** The type of floating-point inputs and outputs. Default: 'float32' for the input `x`, and 'float64' for named inputs. */
  dtype?: Precision;
  /** The precision of intermediate values. Default: 'float64', because whitening amplifies rounding error. GPUs require 'float32'. */
  arithmetic?: Precision;
}

const precisionValidator = createEnumValidator(['float32', 'float64']);
const ONNX_OPTION_SCHEMA: OptionSchema<OnnxOptions> = { dtype: precisionValidator, arithmetic: precisionValidator };
const modelValidator = createValidator(
  ['a Predictor, a Preprocessor or an Mlp', '一个 Predictor、Preprocessor 或 Mlp'],
  (value) => value instanceof Predictor || value instanceof Preprocessor || value instanceof Mlp,
);

/** Returns the columns that are separate graph inputs, or undefined if the input of `model` is the matrix `x`. */
export function getNamedInputs(model: ExportableModel): readonly ColumnForm[] | undefined {
  if (model instanceof Mlp) return undefined;
  return model instanceof Predictor || model.forms?.some(({ kind }) => kind !== 'number') ? model.forms : undefined;
}

/** Exports a graph that computes what `predict`, `transform` or `forward` does. An array of `models` is chained in order. */
export function toOnnx(models: ExportableModel | readonly ExportableModel[], options: OnnxOptions = {}): Uint8Array {
  validateOption(
    'toOnnx',
    'models',
    models,
    createUnionValidator(modelValidator, createArrayValidator(modelValidator)),
  );
  validateOptions('toOnnx', options, ONNX_OPTION_SCHEMA);
  const modelList = [models].flat();
  const [first, last] = [modelList[0], modelList[modelList.length - 1]];
  if (modelList.length > 1 && modelList.some((model) => model instanceof Predictor))
    throw createError('onnxPredictorInList', {});
  const forms = getNamedInputs(first);
  const { dtype = forms ? 'float64' : 'float32', arithmetic = 'float64' } = options;
  const graph = new OnnxGraph(arithmetic, dtype);
  const columns = forms && addColumnInputs(graph, forms);
  if (first instanceof Predictor) addEnsembleOutputs(graph, columns as TensorName[], first.getEnsemble());
  else addChainOutput(graph, modelList as ChainableModel[], columns);
  return graph.serializeModel({
    input_columns: first instanceof Preprocessor ? first.columns : forms?.map(({ name }) => name),
    output_columns: last instanceof Preprocessor ? last.outputColumns : undefined,
    classes: first instanceof Predictor && first.classes.length > 0 ? first.classes : undefined,
  });
}

/** Adds `models` in order, from the input vectors `columns` or else from a new input `x`, to `output`. */
function addChainOutput(graph: OnnxGraph, models: ChainableModel[], columns?: TensorName[]): void {
  const widths = models.map(getModelWidths);
  for (let modelIndex = 1; modelIndex < models.length; modelIndex++) {
    const [{ outputWidth }, { inputWidth }] = [widths[modelIndex - 1], widths[modelIndex]];
    if (outputWidth !== inputWidth)
      throw createError('onnxWidthsDiffer', { place: modelIndex, gives: outputWidth, takes: inputWidth });
  }
  const { dtype: type } = graph;
  let value = columns ?? graph.addCast(graph.addInput({ name: 'x', type, columnCount: widths[0].inputWidth }));
  for (const model of models) {
    value = model instanceof Mlp ? addNetwork(graph, value as TensorName, model) : addPreprocessor(graph, value, model);
  }
  graph.addOutput(graph.addCast(value as TensorName, type), {
    name: 'output',
    type,
    columnCount: widths[models.length - 1].outputWidth,
  });
}

function getModelWidths(model: ChainableModel): { inputWidth: number; outputWidth: number } {
  if (model instanceof Preprocessor) return { inputWidth: model.inputWidth, outputWidth: model.outputWidth };
  return { inputWidth: model.layers[0], outputWidth: model.layers[model.layers.length - 1] };
}
