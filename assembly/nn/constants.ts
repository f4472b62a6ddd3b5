export enum OperationKind {
  Input,
  Dense,
  Tanh,
  Relu,
  LeakyRelu,
  Sigmoid,
  Dropout,
  LayerNorm,
  BatchMoments,
  BatchNorm,
}

/** What the targets of a batch are, which determines the loss. */
export enum TargetKind {
  ClassIndex,
  ClassProbabilities,
  Regression,
  /** The gradient of a caller-defined loss with respect to the outputs. */
  OutputGradient,
}

export enum OptimizerKind {
  Sgd,
  Momentum,
  RmsProp,
  Adam,
}

/** The slope of leaky ReLU for negative inputs. */
export const LEAKY_SLOPE: f64 = 0.01;
/** Added to the variance in batch normalization and layer normalization. */
export const NORM_EPSILON: f64 = 1e-5;
