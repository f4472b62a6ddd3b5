import { TargetKind } from '../generated/constants.ts';
import { type MatrixLike, RowSource } from '../linalg/row-source.ts';
import type { Pointer, Workspace } from '../runtime/workspace.ts';
import { objectValidator } from '../utils/validation.ts';
import { createError } from './errors.ts';
import type { Network } from './network.ts';
import type { Targets } from './options.ts';
import { normalizeSampleWeights } from './sample-weights.ts';

/** Accepts class probabilities that were stored in float16, and rejects logits and unnormalized scores. */
const PROBABILITY_SUM_TOLERANCE = 2e-3;

/** Wraps `x` in a `RowSource`. Throws BAD_SHAPE unless its column count equals `layers[layerIndex]`. */
export function createInputSource(
  { layers }: Network,
  x: MatrixLike,
  caller: string,
  name = 'x',
  layerIndex = 0,
): RowSource {
  const source = new RowSource(x, caller, name);
  if (source.rows > 0 && source.cols !== layers[layerIndex]) {
    const { rows, cols } = source;
    throw createError('layerWidthMismatch', { caller, name, rows, cols, layerIndex, width: layers[layerIndex] });
  }
  return source;
}

/** Wraps the targets `y` in a `RowSource`. A flat list is read as one column. */
export function createTargetSource(y: Targets, caller: string, name: string): RowSource {
  const list = y as ArrayLike<number>;
  const isFlat = objectValidator.isValid(y) && 'length' in list && typeof list[0] !== 'object';
  return new RowSource(isFlat ? { rows: list.length, cols: 1, data: list } : (y as MatrixLike), caller, name);
}

/** The workspace addresses of a batch's inputs, targets and row weights. `rowWeights` is 0 if there are none. */
export interface BatchPointers {
  x: Pointer;
  y: Pointer;
  rowWeights: Pointer;
}

export interface ExampleOptions {
  sampleWeights?: ArrayLike<number>;
  /** Whether `y` is the gradient of a caller-defined loss with respect to the outputs. */
  isOutputGradient?: boolean;
  /** Precedes the argument names in error messages. */
  namePrefix?: string;
}

/** Inputs and their targets. The constructor validates the shapes; entries are validated on every load. */
export class ExampleSource {
  readonly x: RowSource;
  readonly y: RowSource;
  /** A `TargetKind`. */
  readonly targetKind: number;
  /** The sample weights, scaled to a mean of 1. */
  readonly rowWeights?: Float64Array;
  readonly rowCount: number;
  private readonly network: Network;
  readonly caller: string;

  constructor(network: Network, x: MatrixLike, y: Targets, caller: string, options: ExampleOptions = {}) {
    const { sampleWeights, isOutputGradient, namePrefix = '' } = options;
    this.network = network;
    this.caller = caller;
    this.x = createInputSource(network, x, caller, `${namePrefix}x`);
    this.y = createTargetSource(y, caller, isOutputGradient ? 'outputGradient' : `${namePrefix}y`);
    this.rowCount = this.x.rows;
    const { name, rows, cols } = this.y;
    const { isClassifier, outputCount } = network;
    if (this.rowCount === 0) throw createError('noExamples', { caller, name: this.x.name });
    if (rows !== this.rowCount) {
      throw createError('networkTargetCountMismatch', {
        caller,
        name,
        rows,
        inputName: this.x.name,
        inputRows: this.rowCount,
      });
    }
    if (isOutputGradient || !isClassifier) {
      if (cols !== outputCount)
        throw createError('networkTargetWidthMismatch', { caller, name, rows, cols, outputCount });
      this.targetKind = isOutputGradient ? TargetKind.OutputGradient : TargetKind.Regression;
    } else if (cols === 1) this.targetKind = TargetKind.ClassIndex;
    else if (cols === outputCount) this.targetKind = TargetKind.ClassProbabilities;
    else throw createError('classTargetsNotOneColumn', { caller, name, rows, cols, outputCount });
    this.rowWeights = sampleWeights && normalizeSampleWeights(sampleWeights, this.x, `${namePrefix}sampleWeights`);
  }

  /** The column count of `x` plus that of `y`. */
  get entriesPerRow(): number {
    return this.x.cols + this.y.cols;
  }

  /** Allocates a batch in `workspace` and copies `rowCount` rows into it, starting at `startRow`. */
  loadRows(workspace: Workspace, startRow: number, rowCount: number): BatchPointers {
    const pointers = this.allocateBatch(workspace, rowCount);
    this.copyRows(workspace, startRow, rowCount, pointers);
    return pointers;
  }

  /** Copies `rowCount` rows in mini-batch order, starting at `shuffleOffset` in the shuffled sequence. */
  gatherShuffledRows(workspace: Workspace, shuffleOffset: number, rowCount: number): BatchPointers {
    const pointers = this.allocateBatch(workspace, rowCount);
    for (let i = 0; i < rowCount; i++) {
      const rowIndex = workspace.kernels.getShuffledIndex(this.network.shuffleKey, this.rowCount, shuffleOffset + i);
      this.copyRows(workspace, rowIndex, 1, {
        x: pointers.x + 8 * i * this.x.cols,
        y: pointers.y + 8 * i * this.y.cols,
        rowWeights: pointers.rowWeights + 8 * i,
      });
    }
    return pointers;
  }

  /** Like `loadRows`, but writes to existing buffers. */
  copyRows(workspace: Workspace, startRow: number, rowCount: number, { x, y, rowWeights }: BatchPointers): void {
    this.x.loadFinite(workspace, startRow, rowCount, x);
    this.loadTargets(workspace, startRow, rowCount, y);
    if (this.rowWeights) workspace.write(rowWeights, this.rowWeights.subarray(startRow, startRow + rowCount));
  }

  loadTargets(workspace: Workspace, startRow: number, rowCount: number, destination: Pointer): void {
    const targets = this.y.loadFinite(workspace, startRow, rowCount, destination);
    if (this.targetKind === TargetKind.ClassIndex) this.validateClassIndices(targets, startRow);
    else if (this.targetKind === TargetKind.ClassProbabilities) this.validateProbabilities(targets, startRow);
  }

  private validateClassIndices(labels: Float64Array, startRow: number): void {
    const classCount = this.network.outputCount;
    for (let i = 0; i < labels.length; i++) {
      if (Number.isInteger(labels[i]) && labels[i] >= 0 && labels[i] < classCount) continue;
      const { caller, name } = this.y;
      throw createError('classIndexOutOfRange', { caller, name, value: labels[i], row: startRow + i, classCount });
    }
  }

  private validateProbabilities(probabilities: Float64Array, startRow: number): void {
    const { caller, name, cols } = this.y;
    for (let offset = 0, row = startRow; offset < probabilities.length; offset += cols, row++) {
      let sum = 0;
      let min = Infinity;
      for (let j = offset; j < offset + cols; j++) {
        sum += probabilities[j];
        min = Math.min(min, probabilities[j]);
      }
      if (min < 0 || Math.abs(sum - 1) > PROBABILITY_SUM_TOLERANCE) {
        throw createError('invalidClassProbabilities', { caller, name, row, sum, min });
      }
    }
  }

  private allocateBatch(workspace: Workspace, rowCount: number): BatchPointers {
    return {
      x: workspace.alloc(rowCount * this.x.cols),
      y: workspace.alloc(rowCount * this.y.cols),
      rowWeights: this.rowWeights ? workspace.alloc(rowCount) : 0,
    };
  }
}
