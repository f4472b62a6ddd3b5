/** The Yeo–Johnson transform relative to an origin, as in assembly/preprocessing/yeo-johnson.ts. */
import type { PowerStage } from '../../preprocessing/pipeline/stages/power.ts';
import type { OnnxGraph, Operand, TensorName } from '../graph.ts';

const MAX_OUTPUT = 1e300;
/** ONNX has no expm1. Below this magnitude of t, (eᵗ − 1)/t is summed as a series with a relative error of 1e-16. */
const MAX_SERIES_ARGUMENT = 0.02;
const SERIES_DIVISORS = [7, 6, 5, 4, 3, 2];

/** sign(x − origin)·log(1 + |x − origin|/(1 + min(|x|, |origin|))) */
function addLogDistance({ apply }: OnnxGraph, x: Operand, origin: Operand): TensorName {
  const difference = apply('Sub', x, origin);
  const base = apply('Add', apply('Min', apply('Abs', x), apply('Abs', origin)), 1);
  const ratio = apply('Div', apply('Abs', difference), base);
  const sum = apply('Add', ratio, 1);
  // ONNX has no log1p. The second term corrects the rounding of `sum`.
  const logarithm = apply('Add', apply('Log', sum), apply('Div', apply('Sub', ratio, apply('Sub', sum, 1)), sum));
  return apply('Mul', apply('Sign', difference), logarithm);
}

/** (eᵖᵘ − 1)/p for p = `exponent` */
function addBoxCox({ apply }: OnnxGraph, u: TensorName, exponent: Operand): TensorName {
  const t = apply('Mul', u, exponent);
  const series = SERIES_DIVISORS.reduce<Operand>(
    (sum, divisor) => apply('Add', apply('Mul', apply('Div', t, divisor), sum), 1),
    1,
  );
  const closedForm = apply('Div', apply('Sub', apply('Exp', t), 1), exponent);
  return apply('Where', apply('Less', apply('Abs', t), MAX_SERIES_ARGUMENT), apply('Mul', u, series), closedForm);
}

export function addYeoJohnson(
  graph: OnnxGraph,
  x: TensorName,
  { lambdas, origins, mean, scale }: PowerStage,
): TensorName {
  const { apply } = graph;
  const selectExponent = (isNegative: TensorName): TensorName =>
    apply(
      'Where',
      isNegative,
      lambdas.map((lambda) => lambda - 2),
      lambdas,
    );
  const transformFrom = (origin: Operand): TensorName =>
    addBoxCox(graph, addLogDistance(graph, x, origin), selectExponent(apply('Less', apply('Add', x, origin), 0)));
  // Where x and its origin have opposite signs, the transform continues from its value and slope at 0.
  const originExponent = selectExponent(apply('Less', origins, 0));
  const logDistanceToZero = addLogDistance(graph, 0, origins);
  const slopeAtZero = apply('Exp', apply('Mul', logDistanceToZero, originExponent));
  const acrossZero = apply(
    'Add',
    addBoxCox(graph, logDistanceToZero, originExponent),
    apply('Mul', slopeAtZero, transformFrom(0)),
  );
  const y = apply(
    'Where',
    apply('Less', apply('Mul', x, origins.map(Math.sign)), 0),
    acrossZero,
    transformFrom(origins),
  );
  return graph.addClip(apply('Div', apply('Sub', y, mean), scale), -MAX_OUTPUT, MAX_OUTPUT);
}
