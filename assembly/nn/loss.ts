// Loss functions. Each returns `scale` times the sum of the per-row losses, and overwrites `outputs` (rows × width)
// with the gradient of that value. `rowWeights` has one factor for each row's loss, or is 0 if all factors are 1.

import { copy } from '../blas/vector';
import { exp } from '../math/exp';
import { log } from '../math/log';
import { getAddress, loadF64, storeF64, storePair } from '../math/simd';
import { TargetKind } from './constants';

function getRowWeight(rowWeights: usize, rowIndex: i32): f64 {
  return rowWeights ? loadF64(rowWeights, rowIndex) : 1;
}

/** Subtracting each row's maximum logit prevents overflow and bounds the sum of exponentials to [1, width]. */
function subtractRowMaxima(outputs: usize, rows: i32, width: i32): void {
  for (let i = 0; i < rows; i++) {
    const row = getAddress(outputs, i * width);
    let maxLogit = v128.load64_splat(row);
    for (let j = 1; j < width; j++) maxLogit = f64x2.pmax(maxLogit, v128.load64_splat(getAddress(row, j)));
    for (let j = 0; j < width; j++)
      store<f64>(getAddress(row, j), load<f64>(getAddress(row, j)) - f64x2.extract_lane(maxLogit, 0));
  }
}

function exponentiate(values: usize, count: i32): void {
  for (let index = 0; index < count; index += 2) {
    storePair(getAddress(values, index), inline.always(exp(v128.load(getAddress(values, index)))), index + 1 < count);
  }
}

/** Scales `row` so that its sum is `total`, and returns its previous sum. */
function scaleToSum(row: usize, width: i32, total: f64): f64 {
  let sum: f64 = 0;
  for (let j = 0; j < width; j++) sum += load<f64>(getAddress(row, j));
  const factor = total / sum;
  for (let j = 0; j < width; j++) store<f64>(getAddress(row, j), load<f64>(getAddress(row, j)) * factor);
  return sum;
}

/**
 * Softmax cross-entropy. `labels` has one float64 class index per row. If `labels` is 0, writes probabilities instead.
 */
export function softmax(outputs: usize, labels: usize, rows: i32, width: i32, scale: f64): f64 {
  let loss: f64 = 0;
  subtractRowMaxima(outputs, rows, width);
  if (labels) for (let i = 0; i < rows; i++) loss -= loadF64(outputs, i * width + <i32>loadF64(labels, i));
  exponentiate(outputs, rows * width);

  // The row sums are multiplied together, so that one logarithm covers many rows.
  let product: f64 = 1;
  for (let i = 0; i < rows; i++) {
    const row = getAddress(outputs, i * width);
    const sum = inline.always(scaleToSum(row, width, scale));
    if (!labels) continue;
    const labelAddress = getAddress(row, <i32>load<f64>(getAddress(labels, i)));
    store<f64>(labelAddress, load<f64>(labelAddress) - scale);
    product *= sum;
    if (product > 1e200 || i === rows - 1) {
      loss += log(product);
      product = 1;
    }
  }
  return loss * scale;
}

function getTargetProbability(kind: TargetKind, targets: usize, width: i32, rowIndex: i32, classIndex: i32): f64 {
  if (kind === TargetKind.ClassProbabilities) return loadF64(targets, rowIndex * width + classIndex);
  return <i32>loadF64(targets, rowIndex) === classIndex ? 1 : 0;
}

/** Softmax cross-entropy with row weights or class probabilities. Unlike `softmax`, it takes one logarithm per row. */
// biome-ignore format: one line for the targets, one for the outputs
function computeWeightedCrossEntropy(
  kind: TargetKind, targets: usize, rowWeights: usize,
  outputs: usize, rows: i32, width: i32, scale: f64,
): f64 {
  let loss: f64 = 0;
  subtractRowMaxima(outputs, rows, width);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < width; j++) {
      const target = inline.always(getTargetProbability(kind, targets, width, i, j));
      loss -= getRowWeight(rowWeights, i) * target * loadF64(outputs, i * width + j);
    }
  }
  exponentiate(outputs, rows * width);
  for (let i = 0; i < rows; i++) {
    const row = getAddress(outputs, i * width);
    const rowWeight = getRowWeight(rowWeights, i);
    // Rounded probabilities do not sum to exactly 1.
    let targetSum: f64 = 0;
    for (let j = 0; j < width; j++) targetSum += inline.always(getTargetProbability(kind, targets, width, i, j));
    loss += rowWeight * targetSum * log(scaleToSum(row, width, scale * rowWeight * targetSum));
    for (let j = 0; j < width; j++) {
      const target = inline.always(getTargetProbability(kind, targets, width, i, j));
      storeF64(row, j, loadF64(row, j) - scale * rowWeight * target);
    }
  }
  return loss * scale;
}

/** The loss of a row is its mean squared difference from `targets`. */
function computeSquaredError(
  targets: usize,
  rowWeights: usize,
  outputs: usize,
  rows: i32,
  width: i32,
  scale: f64,
): f64 {
  const entryScale = scale / width;
  let sum: f64 = 0;
  for (let i = 0, index = 0; i < rows; i++) {
    const rowWeight = getRowWeight(rowWeights, i);
    for (const end = index + width; index < end; index++) {
      const error = loadF64(outputs, index) - loadF64(targets, index);
      sum += rowWeight * error * error;
      storeF64(outputs, index, 2 * entryScale * rowWeight * error);
    }
  }
  return sum * entryScale;
}

/** Computes the loss that `kind` selects. For `OutputGradient`, copies `targets` unscaled and returns 0. */
// biome-ignore format: one line for the targets, one for the outputs
export function computeLoss(
  kind: TargetKind, targets: usize, rowWeights: usize,
  outputs: usize, rows: i32, width: i32, scale: f64,
): f64 {
  if (kind === TargetKind.ClassIndex && !rowWeights) return softmax(outputs, targets, rows, width, scale);
  if (kind === TargetKind.Regression) return computeSquaredError(targets, rowWeights, outputs, rows, width, scale);
  if (kind !== TargetKind.OutputGradient) {
    return computeWeightedCrossEntropy(kind, targets, rowWeights, outputs, rows, width, scale);
  }
  copy(outputs, targets, rows * width);
  return 0;
}
