/** Converts the compiled operations of a stage to ONNX nodes. */
import type { Matrix } from '../linalg/matrix.ts';
import type { Operation } from '../preprocessing/pipeline/operations.ts';
import { getBins } from '../preprocessing/pipeline/stages/piecewise-linear.ts';
import type { Stage } from '../preprocessing/pipeline/stages/stage.ts';
import { createError } from './errors.ts';
import type { OnnxGraph, TensorName } from './graph.ts';
import { addNormalScores } from './stages/normal-scores.ts';
import { addYeoJohnson } from './stages/power.ts';

/** The smallest normal number. As a lower bound on the divisor, it maps an all-zero row to zeros. */
const MIN_NORMAL = { float32: 2 ** -126, float64: 2 ** -1022 };

/** The stage that was compiled to the operations, and the number of columns that it selects. */
export interface StageContext {
  stage: Stage;
  width: number;
}

export function addOperations(
  graph: OnnxGraph,
  x: TensorName,
  operations: readonly Operation[],
  context: StageContext,
): TensorName {
  return operations.reduce((input, operation) => addOperation(graph, input, operation, context), x);
}

function addOperation(graph: OnnxGraph, x: TensorName, operation: Operation, context: StageContext): TensorName {
  const { apply } = graph;
  const applyIfSet = (operator: string, input: TensorName, row?: Float64Array): TensorName =>
    row ? apply(operator, input, row) : input;
  const multiply = (input: TensorName, { rows, cols, data }: Matrix): TensorName =>
    apply('MatMul', input, graph.addConstant(data, [rows, cols]));

  switch (operation.kind) {
    case 'map': {
      const { shift, scale, offset, divide } = operation;
      return applyIfSet('Add', apply(divide ? 'Div' : 'Mul', applyIfSet('Sub', x, shift), scale), offset);
    }
    case 'product': {
      const { first, second, diagonal } = operation;
      if (!second) return multiply(x, first);
      const product = multiply(multiply(x, first), second);
      return diagonal ? apply('Add', product, apply('Mul', x, diagonal)) : product;
    }
    case 'fill': {
      const { values, flagged } = operation;
      const imputedValues = apply('Where', apply('IsNaN', x), values, x);
      if (flagged.length === 0) return imputedValues;
      return graph.concatColumns([imputedValues, graph.addCast(apply('IsNaN', graph.selectColumns(x, flagged)))]);
    }
    case 'clip':
      return graph.addClip(x, operation.lower, operation.upper);
    case 'subset': {
      const { columns, operations, order } = operation;
      const generatedColumns = addOperations(graph, graph.selectColumns(x, columns), operations, context);
      return graph.selectColumns(graph.concatColumns([x, generatedColumns]), order);
    }
    case 'normalize':
      return addUnitLength(graph, x);
    case 'encode':
    case 'kernel':
      return addStageKernel(graph, x, context);
  }
}

/** Converts an operation whose code is specific to its stage. */
function addStageKernel(graph: OnnxGraph, x: TensorName, { stage, width }: StageContext): TensorName {
  const { apply } = graph;
  switch (stage.kind) {
    case 'normal-scores':
      return addNormalScores(graph, x, stage, width);
    case 'power':
      return addYeoJohnson(graph, x, stage);
    case 'ramps': {
      const { binStarts, binWidths } = getBins(stage, Infinity);
      const values = graph.selectColumns(
        x,
        binStarts.flatMap((starts, j) => starts.map(() => j)),
      );
      const fractions = apply(
        'Div',
        apply('Sub', values, Float64Array.from(binStarts.flat())),
        Float64Array.from(binWidths),
      );
      return apply('Sub', graph.addClip(fractions, 0, 1), 0.5);
    }
    case 'row-standardize': {
      const shifted = apply('Sub', x, graph.selectColumns(x, [0]));
      return apply(
        'Mul',
        addUnitLength(graph, apply('Sub', shifted, graph.reduceRows('ReduceMean', shifted))),
        Math.sqrt(width),
      );
    }
    default: {
      // An encoding stage whose input is a matrix can only drop blank columns.
      const kinds = stage.kind === 'encoding' ? stage.encoders.map(({ kind }) => kind) : [];
      if (!kinds.every((kind) => kind === 'number' || kind === 'blank')) throw createError('onnxTakesNumbers', {});
      return graph.selectColumns(
        x,
        [...kinds.keys()].filter((j) => kinds[j] === 'number'),
      );
    }
  }
}

function addUnitLength(graph: OnnxGraph, x: TensorName): TensorName {
  const { apply } = graph;
  const divideRows = (input: TensorName, divisors: TensorName): TensorName =>
    apply('Div', input, apply('Max', divisors, MIN_NORMAL[graph.precision]));
  // Dividing by each row's largest magnitude first keeps its squares from overflowing or underflowing.
  const scaled = divideRows(x, graph.reduceRows('ReduceMax', apply('Abs', x)));
  return divideRows(scaled, graph.reduceRows('ReduceL2', scaled));
}
