import { assertTypedRowsShape } from '../data/column-selection.ts';
import { type DataFrame, fromTypedRows, isDataFrame } from '../data/data-frame.ts';
import { assertRecordKeys, convertRecords, isRecords } from '../data/records.ts';
import { type ColumnForm, isTypedRows, type TypedRows } from '../data/typed-rows.ts';
import { createZeroMatrix, type Matrix, type MatrixLike } from '../linalg/matrix.ts';
import { RowSource } from '../linalg/row-source.ts';
import type { OutOfRange, Preprocessor } from '../preprocessing/index.ts';
import type { Saved } from '../utils/serialization.ts';
import { validateOptions } from '../utils/validation.ts';
import { createDecisionRule, type DecisionOptions, decisionOptionSchema } from './decision.ts';
import type { Ensemble, Label } from './ensemble.ts';
import { createError } from './errors.ts';
import { CompiledEnsemble } from './inference.ts';
import { countMissingCells, findImputedColumns, type MissingCount } from './missing-cells.ts';
import { deserializeEnsemble, serializeEnsemble } from './serialization.ts';

/** Records and typed rows are matched by column name. A matrix must have the training data's numeric columns, in order. */
export type PredictorInput = readonly object[] | TypedRows | DataFrame | MatrixLike;

/** Module-private, so that the constructor cannot be called from outside at run time. */
const CONSTRUCTOR_TOKEN = Symbol();

/** An immutable trained model that maps table rows to labels. Created by `train` or `fromJSON`. */
export class Predictor<Report = unknown> {
  readonly task: 'classification' | 'regression';
  /** The name of the target column. */
  readonly label: string;
  /** The original class labels in ascending order. Empty for regression. */
  readonly classes: readonly Label[];
  /** Whether `predict` divides the probabilities by the training class frequencies before taking the argmax. */
  readonly balanced: boolean;
  /** The schemas of the required input columns. */
  readonly forms: readonly ColumnForm[];
  /** The numeric training columns, including excluded columns. Used as the column names of unnamed input. */
  readonly matrixColumns: readonly string[];
  /** One preprocessor per ensemble member, best first. */
  readonly preprocessors: readonly Preprocessor[];
  /** The model selection results, and a score on rows that were not used for selection. */
  readonly report: Report;
  readonly #ensemble: Ensemble;
  readonly #compiledEnsemble: CompiledEnsemble;

  private constructor(ensemble: Ensemble, report: Report, token: symbol) {
    if (token !== CONSTRUCTOR_TOKEN) throw createError('predictorConstructorPrivate', {});
    this.#ensemble = ensemble;
    this.#compiledEnsemble = new CompiledEnsemble(ensemble);
    this.task = ensemble.target ? 'regression' : 'classification';
    this.label = ensemble.label;
    this.classes = Object.freeze(ensemble.classes);
    this.balanced = ensemble.balanced;
    this.preprocessors = Object.freeze(ensemble.members.map(({ preprocessor }) => preprocessor));
    this.forms = this.preprocessors[0].forms ?? [];
    this.matrixColumns = Object.freeze(ensemble.matrixColumns);
    this.report = report;
    Object.freeze(this);
  }

  /** @internal */
  static fromEnsemble<Report>(ensemble: Ensemble, report: Report): Predictor<Report> {
    return new Predictor(ensemble, report, CONSTRUCTOR_TOKEN);
  }

  /** Deserializes the result of `toJSON`, or its JSON text. */
  static fromJSON<Report = unknown>(json: Saved | string): Predictor<Report> {
    const { ensemble, report } = deserializeEnsemble(json);
    return Predictor.fromEnsemble(ensemble, report as Report);
  }

  /** Returns one class label, or one regression value in the target's original units, per row. */
  predict(rows: PredictorInput, options: DecisionOptions = {}): Label[] {
    const toLabels = this.#createLabelDecoder(options, 'predict');
    return this.#compiledEnsemble
      .computeOutputChunks(this.convertInput(rows, 'predict'), 'predict')
      .flatMap((outputs): Iterable<Label> => (this.task === 'regression' ? outputs.data : toLabels(outputs)))
      .toArray();
  }

  /** Returns one row per input row and one column per entry of `classes`. Independent of `balanced`. */
  probabilities(rows: PredictorInput): Matrix {
    const caller = 'probabilities';
    if (this.task === 'regression') throw createError('predictorHasNoClasses', { caller });
    return this.#compiledEnsemble.computeOutputs(this.convertInput(rows, caller), caller);
  }

  /** Converts precomputed `probabilities` to the labels that `predict` would return. */
  decide(probabilities: Matrix, options: DecisionOptions = {}): Label[] {
    if (probabilities?.cols !== this.classes.length) {
      throw createError('predictorProbabilityWidth', { caller: 'decide', classCount: this.classes.length });
    }
    return this.#createLabelDecoder(options, 'decide')(probabilities);
  }

  /** Counts, per column, the numbers that are clipped because they lie far outside the training range. */
  countOutOfRange(rows: PredictorInput): OutOfRange[] {
    return this.preprocessors[0].countOutOfRange(this.convertInput(rows, 'countOutOfRange'));
  }

  /** Counts the missing values in each column that had none in training. */
  countMissing(rows: PredictorInput): MissingCount[] {
    const imputedColumns = findImputedColumns(this.preprocessors[0]);
    return countMissingCells(this.convertInput(rows, 'countMissing'), this.forms).filter(
      ({ column, count }) => count > 0 && !imputedColumns.has(column),
    );
  }

  /** Returns each column that contains categories absent from the training data, with the number of affected rows. */
  unseenCategories(rows: PredictorInput): { column: string; rows: number }[] {
    const unseenCounts = this.preprocessors[0].countUnseen(this.convertInput(rows, 'unseenCategories'));
    return unseenCounts.map(({ column, count }) => ({ column, rows: count }));
  }

  toJSON(): Saved {
    return serializeEnsemble(this.#ensemble, this.report);
  }

  /** @internal */
  getEnsemble(): Ensemble {
    return this.#ensemble;
  }

  #createLabelDecoder(options: DecisionOptions, caller: string): (probabilities: Matrix) => Label[] {
    validateOptions(caller, options, decisionOptionSchema);
    const decideClasses = createDecisionRule(this.#ensemble, options, caller);
    return (probabilities) => Array.from(decideClasses(probabilities), (index) => this.classes[index]);
  }

  /** @internal */
  convertInput(rows: PredictorInput, caller: string): DataFrame {
    if (isDataFrame(rows)) return rows;
    if (isTypedRows(rows)) {
      assertTypedRowsShape(rows, new RowSource(rows.x, caller, 'rows'));
      return fromTypedRows(rows);
    }
    if (isRecords(rows)) {
      const names = this.forms.map(({ name }) => name);
      // Only columns with missing values in training may be omitted. Imputing any other column would hide an input error.
      assertRecordKeys(rows, names, [...findImputedColumns(this.preprocessors[0])], this.#ensemble.trainingColumns);
      return convertRecords(rows, this.forms);
    }
    const source = new RowSource(rows as MatrixLike, caller, 'rows');
    const { forms, matrixColumns } = this;
    const nonNumericColumn = forms.find(({ kind }) => kind !== 'number');
    if (nonNumericColumn && source.rows > 0) {
      throw createError('predictorRequiresRecords', { caller, column: nonNumericColumn.name });
    }
    if (source.rows === 0) return convertRecords([], forms);
    const names = source.cols === forms.length ? forms.map(({ name }) => name) : matrixColumns;
    if (source.cols !== names.length) {
      throw createError('predictorInputWidth', { caller, shape: source.shape, expectedWidth: names.length });
    }
    const x = createZeroMatrix(source.rows, source.cols);
    source.copyRows(0, source.rows, x.data);
    return { schema: names.map((name) => ({ name, kind: 'number' })), rowCount: x.rows, numbers: x, categoricals: [] };
  }
}
