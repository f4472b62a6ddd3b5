/** The quantile transform, as in assembly/preprocessing/normal-scores.ts. */
import type { NormalScoresStage } from '../../preprocessing/pipeline/stages/normal-scores.ts';
import { createIndexRange } from '../../preprocessing/vectors.ts';
import type { OnnxGraph, TensorName } from '../graph.ts';

const MIN_TAIL_PROBABILITY = 1e-7 - Number.EPSILON;

/** The numerator and denominator coefficients of Wichura's algorithm AS 241 (1988), from the constant term up. */
// biome-ignore format: one polynomial per line
const COEFFICIENTS = {
  central: [
    [3.3871328727963665, 133.14166789178438, 1971.5909503065513, 13731.69376550946, 45921.95393154987, 67265.7709270087, 33430.57558358813, 2509.0809287301227],
    [1, 42.31333070160091, 687.1870074920579, 5394.196021424751, 21213.794301586597, 39307.89580009271, 28729.085735721943, 5226.495278852854],
  ],
  tail: [
    [1.4234371107496835, 4.630337846156546, 5.769497221460691, 3.6478483247632045, 1.2704582524523684, 0.2417807251774506, 0.022723844989269184, 0.0007745450142783414],
    [1, 2.053191626637759, 1.6763848301838038, 0.6897673349851, 0.14810397642748008, 0.015198666563616457, 0.0005475938084995345, 1.0507500716444169e-9],
  ],
};

function addRational({ apply }: OnnxGraph, coefficients: number[][], r: TensorName): TensorName {
  const [numerator, denominator] = coefficients.map((polynomial) =>
    polynomial.reduceRight<TensorName | number>((sum, term) => apply('Add', apply('Mul', r, sum), term), 0),
  );
  return apply('Div', numerator, denominator);
}

/** Φ⁻¹(`probability`) */
function addNormalQuantile(graph: OnnxGraph, probability: TensorName): TensorName {
  const { apply } = graph;
  const q = apply('Sub', probability, 0.5);
  const central = apply('Mul', q, addRational(graph, COEFFICIENTS.central, apply('Sub', 0.180625, apply('Mul', q, q))));
  const tailProbability = apply('Max', apply('Min', probability, apply('Sub', 1, probability)), MIN_TAIL_PROBABILITY);
  const r = apply('Sub', apply('Sqrt', apply('Neg', apply('Log', tailProbability))), 1.6);
  const tail = apply('Mul', apply('Sign', q), addRational(graph, COEFFICIENTS.tail, r));
  return apply('Where', apply('Greater', apply('Abs', q), 0.425), tail, central);
}

export function addNormalScores(
  graph: OnnxGraph,
  input: TensorName,
  stage: NormalScoresStage,
  width: number,
): TensorName {
  const { apply } = graph;
  const knotCount = stage.knots.length / width;
  // The rank jumps at tied knots, so a float32 input must be compared with knots that are rounded likewise.
  const isRounded = graph.dtype === 'float32';
  const x = isRounded ? graph.addCast(graph.addCast(input, 'float32')) : input;
  // The padding entry keeps the index after the last knot in bounds.
  const paddedKnots = Float64Array.from([...stage.knots, 0]);
  const knots = graph.addConstant(isRounded ? paddedKnots.map(Math.fround) : paddedKnots);
  const firstIndex = graph.addIndexConstant(createIndexRange(width).map((j) => j * knotCount));
  const advanceIndex = (index: TensorName, offset: number): TensorName =>
    apply('Add', index, graph.addIndexConstant([offset]));
  const getKnot = (index: TensorName): TensorName => apply('Gather', knots, index);
  const countKnots = (from: TensorName, to: TensorName): TensorName => graph.addCast(apply('Sub', to, from));

  /** An unrolled binary search for the last knot that is `comparison` than x. */
  function searchKnots(comparison: 'Less' | 'LessOrEqual'): TensorName {
    let index = firstIndex;
    for (let length = knotCount, half = length >> 1; half > 0; length -= half, half = length >> 1) {
      const probeIndex = advanceIndex(index, half);
      index = apply('Where', apply(comparison, getKnot(probeIndex), x), probeIndex, index);
    }
    return index;
  }

  const lowerIndex = searchKnots('Less');
  const [lowerKnot, upperKnot] = [getKnot(lowerIndex), getKnot(advanceIndex(lowerIndex, 1))];
  const fraction = apply(
    'Where',
    apply('Equal', upperKnot, x),
    apply('Mul', apply('Add', countKnots(lowerIndex, searchKnots('LessOrEqual')), 1), 0.5),
    apply('Div', apply('Sub', x, lowerKnot), apply('Sub', upperKnot, lowerKnot)),
  );
  const innerRank = apply('Div', apply('Add', countKnots(firstIndex, lowerIndex), fraction), knotCount - 1);
  const isAtMaximum = apply('GreaterOrEqual', x, getKnot(advanceIndex(firstIndex, knotCount - 1)));
  const rank = apply(
    'Where',
    apply('LessOrEqual', x, getKnot(firstIndex)),
    0,
    apply('Where', isAtMaximum, 1, innerRank),
  );
  return addNormalQuantile(graph, rank);
}
