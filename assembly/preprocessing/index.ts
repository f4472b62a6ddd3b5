export { applyColumnAffine, imputeMissing, scanColumns, sumFourthPowers, sumNonMissing } from './columns';
export { encodePhases } from './cycles';
export { applyTanh } from './ica';
export { fromNormalScores, toNormalScores } from './normal-scores';
export { decodePiecewiseLinear, encodePiecewiseLinear } from './piecewise-linear';
export { computeSquaredRowNorms, convertToFloat32, copyColumns, normalizeRowsL2, standardizeRows } from './rows';
export { computeQuantiles, dropMissing } from './selection';
export {
  applyYeoJohnson,
  computeBoxCox,
  computeLogDistance,
  sumYeoJohnsonMoments,
  toLogDistances,
} from './yeo-johnson';
