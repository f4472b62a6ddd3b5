/** The lesson's settings. */
export const lessonProtocol = {
  trainRows: 400,
  testRows: 800,
  hidden: [32, 16],
  activation: 'tanh',
  /** The standard deviation of the initial weights. */
  init: 0.1,
  learningRate: 0.1,
  steps: 1500,
  /** The options of both whitening methods. */
  whitening: { epsilon: 1e-6, ddof: 0, unitRms: true },
  /** The number of components that PCA whitening keeps. If the rank does not exceed this, it keeps half the rank. */
  components: 32,
  skew: { factor: 25, every: 3 },
  sweep: { learningRates: [0.02, 0.1, 0.5, 2], steps: 800 },
  /** A tanh unit is saturated when the magnitude of its output exceeds this threshold. */
  saturation: 0.99,
  /** `guard` is added to each standard deviation. Non-synthetic data is fitted on its first `sampleRows` rows. */
  deadPixels: { guard: 1e-8, sampleRows: 40 },
  claims: { seeds: 5, epsilons: [0.01, 0.1], mildSkew: 5 },
  /** The subsampling interval of loss curves, in steps. */
  lossStride: 25,
} as const;
