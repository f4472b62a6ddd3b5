/** Applies optimizer steps to a network, for `train` and `applyGradient`. */
import { compute } from '../../runtime/compute.ts';
import type { Workspace } from '../../runtime/workspace.ts';
import type { Network, TrainingState } from '../network.ts';
import { type BatchPartition, copyInPadded, NetworkBuffers } from '../network-buffers.ts';
import { createOptimizerState, OPTIMIZER_SPECS } from '../optimizers.ts';
import type { Optimizer, OptimizerOptions } from '../options.ts';

export class ParameterUpdater {
  private readonly network: Network;
  private readonly caller: string;
  private readonly optimizer: Optimizer;
  private readonly momentum: number;
  private readonly learningRate: number;
  private readonly weightDecay: number;

  constructor(network: Network, caller: string, options: OptimizerOptions) {
    const { optimizer = 'sgd', momentum = OPTIMIZER_SPECS[optimizer].defaultMomentum } = options;
    this.network = network;
    this.caller = caller;
    this.optimizer = optimizer === 'sgd' && momentum > 0 ? 'momentum' : optimizer;
    this.momentum = momentum;
    this.learningRate = options.learningRate;
    this.weightDecay = options.weightDecay ?? 0;
  }

  /** Runs one step on a computed gradient. Returns false, and leaves the network unmodified, if the step diverges. */
  applyGradient(gradient: ArrayLike<number>, batchStatistics: ArrayLike<number> = []): boolean {
    return this.runSteps(1, { blockRowCount: 0, shardCount: 1 }, gradient.length, (workspace, buffers) => {
      workspace.write(buffers.gradient, gradient);
      workspace.write(buffers.batchStatistics, batchStatistics);
      return Boolean(workspace.kernels.updateParameters(buffers.address));
    });
  }

  /** Copies the network in and calls `executeSteps`. Copies it out only if that reports all `stepCount` steps complete. */
  runSteps(
    stepCount: number,
    partition: BatchPartition,
    flops: number,
    executeSteps: (workspace: Workspace, buffers: NetworkBuffers) => boolean,
  ): boolean {
    const { network, learningRate, momentum, weightDecay } = this;
    const { parameters, statistics, reproducible } = network;
    return compute({ flops, reproducible }, (workspace) => {
      const buffers = new NetworkBuffers(workspace, network, this.caller, 'train', partition);
      const state = this.getInitialState();
      const momentPointers = state.moments.map((moment) => copyInPadded(workspace, moment));
      const [firstMomentPointer = 0, secondMomentPointer = 0] = momentPointers;
      // biome-ignore format: one line for the settings, one for the state
      workspace.kernels.setOptimizer(
        buffers.address, OPTIMIZER_SPECS[this.optimizer].kind, learningRate, momentum, weightDecay,
        firstMomentPointer, secondMomentPointer, state.updateCount,
      );
      if (!executeSteps(workspace, buffers)) return false;

      parameters.set(workspace.getView(buffers.parameters, parameters.length));
      statistics.set(workspace.getView(buffers.statistics, statistics.length));
      for (const [i, moment] of state.moments.entries())
        moment.set(workspace.getView(momentPointers[i], moment.length));
      state.updateCount += stepCount;
      state.totalStepCount += stepCount;
      network.state = state;
      return true;
    });
  }

  /** Returns the network's training state, with the optimizer state reset if the optimizer has changed. */
  private getInitialState(): TrainingState {
    const { state, parameters } = this.network;
    const { optimizer, momentum } = this;
    if (state.optimizer !== optimizer)
      return { ...state, ...createOptimizerState(optimizer, parameters.length), momentum };
    if (optimizer !== 'adam' || state.momentum === momentum) return { ...state, momentum };
    // Adam stores its first moment divided by 1 − momentum, so rescale it to preserve the mean gradient.
    const [firstMoment, secondMoment] = state.moments;
    const factor = (1 - state.momentum) / (1 - momentum);
    return { ...state, momentum, moments: [firstMoment.map((sum) => sum * factor), secondMoment] };
  }
}
