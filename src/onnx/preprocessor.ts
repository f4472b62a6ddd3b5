/** Converts a preprocessor to ONNX nodes. */
import type { ColumnForm } from '../data/typed-rows.ts';
import type { Preprocessor } from '../preprocessing/index.ts';
import { isStepStage } from '../preprocessing/pipeline/stages/stage.ts';
import { getStageWidths } from '../preprocessing/pipeline/transform.ts';
import { NAME_PREFIX, type OnnxGraph, type TensorName } from './graph.ts';
import { addOperations } from './operations.ts';
import { addEncoding } from './stages/encoding.ts';

const OUTPUT_NAMES = ['output', 'prediction', 'probabilities'];

/** Returns the graph's input name for each column: its own, with underscores prefixed if ONNX does not allow that. */
export function getInputNames(forms: readonly ColumnForm[]): string[] {
  const usedNames = new Set(forms.map(({ name }) => name));
  return forms.map(({ name }) => {
    if (name !== '' && !OUTPUT_NAMES.includes(name) && !name.startsWith(NAME_PREFIX)) return name;
    while (usedNames.has(name)) name = `_${name}`;
    usedNames.add(name);
    return name;
  });
}

/** Adds one input vector for each of `forms`. */
export function addColumnInputs(graph: OnnxGraph, forms: readonly ColumnForm[]): TensorName[] {
  const types = { number: graph.dtype, date: 'int64', text: 'string', boolean: 'string' } as const;
  return getInputNames(forms).map((name, j) => graph.addInput({ name, type: types[forms[j].kind] }));
}

/** `input` is a matrix, or the vectors that `addColumnInputs` returned. */
export function addPreprocessor(
  graph: OnnxGraph,
  input: TensorName | TensorName[],
  preprocessor: Preprocessor,
): TensorName {
  const transform = preprocessor.getTransform();
  const [{ stages }, widths] = [transform, getStageWidths(transform)];
  const compiledStages = preprocessor.getCompiledStages();
  const encoders = stages.find((stage) => stage.kind === 'encoding')?.encoders;
  const isTable = Array.isArray(input);
  const x = isTable ? addEncoding(graph, input, encoders ?? input.map(() => ({ kind: 'number' }))) : input;
  return stages.reduce((stageInput, stage, i) => {
    if (isTable && stage.kind === 'encoding') return stageInput;
    const width = (isStepStage(stage) ? stage.columns?.length : undefined) ?? widths[i];
    return addOperations(graph, stageInput, compiledStages[i].operations, { stage, width });
  }, x);
}
