import type { Pointer, Workspace } from '../runtime/workspace.ts';
import type { Saved } from '../utils/serialization.ts';
import { runForwardPass } from './inference.ts';
import type { Network } from './network.ts';
import type { Loss } from './options.ts';
import { deserializeNetwork, serializeNetwork } from './serialization.ts';

/** An inference-only `Mlp`. It discards the optimizer state and imports no training code, which keeps bundles small. */
export class FrozenMlp {
  readonly #network: Network;

  private constructor(network: Network) {
    network.resetOptimizer();
    this.#network = network;
  }

  static fromJSON(json: unknown): FrozenMlp {
    return new FrozenMlp(deserializeNetwork(json));
  }

  get layers(): readonly number[] {
    return this.#network.layers;
  }

  get loss(): Loss {
    return this.#network.loss;
  }

  /** The approximate cost of one row's forward pass. */
  get flopsPerRow(): number {
    return this.#network.flopsPerRow / 2;
  }

  /**
   * Returns the address of the outputs for the `rowCount` finite rows at `input`: probabilities for a classifier.
   * `startRow` is added to the row index in an error.
   */
  runInWorkspace(workspace: Workspace, input: Pointer, startRow: number, rowCount: number): Pointer {
    const network = this.#network;
    const { outputs } = runForwardPass(network, { workspace, startRow, rowCount }, 'predict', () => input);
    if (network.isClassifier) workspace.kernels.softmax(outputs, 0, rowCount, network.outputCount, 1);
    return outputs;
  }

  toJSON(): Saved {
    return serializeNetwork(this.#network);
  }
}
