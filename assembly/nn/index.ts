export { computeLoss, softmax } from './loss';
export { updateParameters } from './optimizers';
export { accumulateGradient, forward, trainSteps } from './passes';
export {
  getNetworkByteLength,
  initializeNetwork,
  setBatchSource,
  setDropout,
  setOperation,
  setOptimizer,
  setStatistics,
  setTargets,
} from './setup';
