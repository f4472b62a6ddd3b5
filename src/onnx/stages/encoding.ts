/** The encoding of numbers, dates and categories. Each input column is a vector, and each result is a matrix. */
import { type Cycle, DAY_MS, DAYS_PER_YEAR, EPOCH_DAY } from '../../preprocessing/pipeline/stages/cycles.ts';
import type { DateEncoder, EncodingStage, OneHotEncoder } from '../../preprocessing/pipeline/stages/encoding.ts';
import { generateArray } from '../../preprocessing/vectors.ts';
import type { OnnxGraph, Operand, TensorName } from '../graph.ts';
import { ML_OPERATOR } from '../proto.ts';

/** The int64 minimum, which is NumPy's NaT. */
const MISSING_DATE = -(2 ** 63);
const MISSING_CATEGORY = '';

function toColumnMatrix(graph: OnnxGraph, vector: TensorName): TensorName {
  return graph.apply('Unsqueeze', vector, graph.addIndexConstant([1]));
}

/** Mirrors `phaseFunctions`. */
function addPhase({ apply }: OnnxGraph, time: TensorName, cycle: Cycle): TensorName {
  const floorDivide = (dividend: Operand, divisor: number): TensorName =>
    apply('Floor', apply('Div', dividend, divisor));
  const getPhase = (start: TensorName, length: Operand): TensorName => apply('Div', apply('Sub', time, start), length);
  const day = floorDivide(time, DAY_MS);
  if (cycle === 'day') return getPhase(apply('Mul', day, DAY_MS), DAY_MS);
  if (cycle === 'week') {
    const monday = apply('Sub', apply('Mul', floorDivide(apply('Add', day, 3), 7), 7), 3);
    return getPhase(apply('Mul', monday, DAY_MS), 7 * DAY_MS);
  }
  const getYearStart = (year: TensorName): TensorName => {
    const countMultiples = (period: number): TensorName => floorDivide(apply('Add', year, period - 1), period);
    const leapDayCount = apply('Add', apply('Sub', countMultiples(4), countMultiples(100)), countMultiples(400));
    return apply('Mul', apply('Sub', apply('Add', apply('Mul', year, 365), leapDayCount), EPOCH_DAY), DAY_MS);
  };
  const yearEstimate = floorDivide(apply('Add', day, EPOCH_DAY + 2), DAYS_PER_YEAR);
  const year = apply(
    'Where',
    apply('Less', time, getYearStart(yearEstimate)),
    apply('Sub', yearEstimate, 1),
    yearEstimate,
  );
  const start = getYearStart(year);
  return getPhase(start, apply('Sub', getYearStart(apply('Add', year, 1)), start));
}

function addDateEncoding(graph: OnnxGraph, column: TensorName, { minTime, maxTime, cycles }: DateEncoder): TensorName {
  const { apply } = graph;
  // float32 would round a timestamp to two minutes.
  return graph.withFloat64(() => {
    const time = toColumnMatrix(graph, graph.addCast(column));
    const isMissing = apply('Equal', time, MISSING_DATE);
    const trend = graph.addClip(apply('Div', apply('Sub', time, minTime), maxTime - minTime || Infinity), 0, 1);
    const cyclicalFeatures = cycles.map((cycle) => {
      const turns = apply('Add', addPhase(graph, time, cycle), Float64Array.of(0, 0.25));
      return apply('Where', isMissing, 0, apply('Sin', apply('Mul', turns, 2 * Math.PI)));
    });
    return graph.concatColumns([apply('Where', isMissing, Number.NaN, trend), ...cyclicalFeatures]);
  });
}

/** Returns the index of each string of `column` in `values`: `values.length` if it is missing, and one more if unseen. */
function addCategoryIndex(graph: OnnxGraph, column: TensorName, values: readonly string[]): TensorName {
  const keys = [...new Set([...values, MISSING_CATEGORY])];
  return graph.addNode(ML_OPERATOR, [column], {
    keys_strings: { strings: keys },
    values_int64s: { ints: [...keys.keys()] },
    default_int64: values.length + 1,
  });
}

function addCategoryEncoding(graph: OnnxGraph, column: TensorName, encoder: OneHotEncoder): TensorName[] {
  const { values, hasRareColumn, hasMissingIndicator, targetEncoding } = encoder;
  const outputIndices = Float64Array.from([
    ...generateArray(values.length, (index) => index),
    ...(hasRareColumn ? [values.length + 1] : []),
    ...(hasMissingIndicator ? [values.length] : []),
  ]);
  const index = toColumnMatrix(graph, graph.addCast(addCategoryIndex(graph, column, values)));
  const outputs = outputIndices.length > 0 ? [graph.addCast(graph.apply('Equal', index, outputIndices))] : [];
  if (!targetEncoding) return outputs;
  const { width, table } = targetEncoding;
  // The extra row of zeros is for an unseen value.
  const paddedTable = generateArray(table.length + width, (offset) => table[offset] ?? 0);
  const tableConstant = graph.addConstant(paddedTable, [paddedTable.length / width, width]);
  return [...outputs, graph.apply('Gather', tableConstant, addCategoryIndex(graph, column, targetEncoding.values))];
}

export function addEncoding(
  graph: OnnxGraph,
  columns: readonly TensorName[],
  encoders: EncodingStage['encoders'],
): TensorName {
  const matrices = encoders.flatMap((encoder, j) => {
    switch (encoder.kind) {
      case 'number':
        return toColumnMatrix(graph, graph.addCast(columns[j]));
      case 'date':
        return addDateEncoding(graph, columns[j], encoder);
      case 'category':
        return addCategoryEncoding(graph, columns[j], encoder);
      default:
        return [];
    }
  });
  return graph.concatColumns(matrices);
}
