/** Runs a model on batches of labelled rows, and retains what its metrics require. */
import { type DataFrame, gatherMatrix } from '../../data/data-frame.ts';
import { createDecisionRule, type DecisionOptions, type DecisionRule } from '../../ensemble/decision.ts';
import type { Ensemble } from '../../ensemble/index.ts';
import { CompiledEnsemble } from '../../ensemble/inference.ts';
import type { Matrix } from '../../linalg/matrix.ts';
import { argmaxRows } from '../../utils/argmax.ts';
import { createYieldThrottle } from '../../utils/event-loop.ts';
import { concatArrays } from '../../utils/index-arrays.ts';

/** Each array has one entry per row. Classes are indices into `Ensemble.classes`. */
export interface Predictions {
  yTrue: Float64Array;
  yPred: Float64Array;
  /** The classes that `balanced` would predict. Empty for regression, as is `trueClassProbabilities`. */
  balancedPredictions: Float64Array;
  trueClassProbabilities: Float64Array;
  /** Undefined for regression, and above `MAX_PROBABILITY_COUNT` entries. */
  probabilities?: Matrix;
}

/** 256 MiB. Only the ROC AUC needs every probability. The limit does not apply to two classes. */
const MAX_PROBABILITY_COUNT = 2 ** 25;

export class PredictionCollector {
  rowCount = 0;
  private readonly ensemble: Ensemble;
  private readonly compiledEnsemble: CompiledEnsemble;
  private readonly decideClasses: DecisionRule;
  private readonly caller: string;
  private readonly yieldIfDue: () => Promise<void>;
  private readonly chunks: Omit<Predictions, 'probabilities'>[] = [];
  private probabilityChunks?: Float64Array[];

  constructor(ensemble: Ensemble, caller: string, options: DecisionOptions & { signal?: AbortSignal }) {
    this.ensemble = ensemble;
    this.compiledEnsemble = new CompiledEnsemble(ensemble);
    this.decideClasses = createDecisionRule(ensemble, options, caller);
    this.caller = caller;
    this.yieldIfDue = createYieldThrottle(options.signal);
    this.probabilityChunks = ensemble.target ? undefined : [];
  }

  /** `y` holds the class index or regression target of each row of `frame`. Rows in which it is NaN are skipped. */
  async addBatch(frame: DataFrame, y: Float64Array): Promise<void> {
    let startRow = 0;
    for (const outputs of this.compiledEnsemble.computeOutputChunks(frame, this.caller)) {
      const targets = y.subarray(startRow, startRow + outputs.rows);
      const labelledIndices = [...targets.keys()].filter((i) => !Number.isNaN(targets[i]));
      this.addChunk(
        gatherMatrix(outputs, labelledIndices),
        targets.filter((target) => !Number.isNaN(target)),
      );
      startRow += outputs.rows;
      await this.yieldIfDue();
    }
  }

  /** Requires at least one row. */
  getPredictions(): Predictions {
    const { chunks, probabilityChunks, rowCount, ensemble } = this;
    const concatField = (field: keyof (typeof chunks)[number]): Float64Array =>
      concatArrays(chunks.map((chunk) => chunk[field]));
    return {
      yTrue: concatField('yTrue'),
      yPred: concatField('yPred'),
      balancedPredictions: concatField('balancedPredictions'),
      trueClassProbabilities: concatField('trueClassProbabilities'),
      probabilities: probabilityChunks && {
        rows: rowCount,
        cols: ensemble.classes.length,
        data: concatArrays(probabilityChunks),
      },
    };
  }

  private addChunk(outputs: Matrix, yTrue: Float64Array): void {
    const { cols, data } = outputs;
    this.rowCount += yTrue.length;
    if (this.ensemble.target) {
      const empty = new Float64Array();
      this.chunks.push({ yTrue, yPred: data, balancedPredictions: empty, trueClassProbabilities: empty });
      return;
    }
    this.chunks.push({
      yTrue,
      yPred: new Float64Array(this.decideClasses(outputs)),
      balancedPredictions: new Float64Array(argmaxRows(outputs, this.ensemble.classSizes)),
      trueClassProbabilities: yTrue.map((k, i) => data[i * cols + k]),
    });
    if (cols > 2 && this.rowCount * cols > MAX_PROBABILITY_COUNT) this.probabilityChunks = undefined;
    this.probabilityChunks?.push(data);
  }
}
