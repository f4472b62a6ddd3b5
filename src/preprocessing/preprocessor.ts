import { isDataFrame } from '../data/data-frame.ts';
import { assertRecordKeys, isRecords } from '../data/records.ts';
import { type ColumnForm, isCategorical, isTypedRows } from '../data/typed-rows.ts';
import type { LocalizedText } from '../i18n/localizer.ts';
import { createZeroMatrix, type Matrix, type MatrixLike } from '../linalg/matrix.ts';
import { RowSource } from '../linalg/row-source.ts';
import type { Saved } from '../utils/serialization.ts';
import { createValidator, defineOptionSchema, type OptionSchema, validateOptions } from '../utils/validation.ts';
import { type AsyncOptions, asyncOptionSchema } from './async/progress-meter.ts';
import { runTransformAsync } from './async/transform-async.ts';
import { type FittedStep, toFittedStep } from './fitted-step.ts';
import { InputRows, type PreprocessorInput, rowIndicesValidator } from './input/input-rows.ts';
import { roundToFloat32 } from './pipeline/float32.ts';
import { countOutOfRange, type OutOfRange } from './pipeline/out-of-range.ts';
import { compileOutlierScorer, type OutlierScores } from './pipeline/outlier-scores.ts';
import { getOutputSchema, type OutputOrigin, type OutputSchema } from './pipeline/outputs.ts';
import { type OutputMatrix, Pipeline } from './pipeline/pipeline.ts';
import { deserializeTransform } from './pipeline/serialization/deserialize.ts';
import { serializeTransform } from './pipeline/serialization/serialize.ts';
import { isStepStage } from './pipeline/stages/stage.ts';
import { type Affine, toAffine } from './pipeline/to-affine.ts';
import {
  type CompiledStage,
  compileForward,
  compileInverse,
  getStageWidths,
  type Transform,
} from './pipeline/transform.ts';
import { countUnseen, type Unseen } from './pipeline/unseen.ts';
import { createError } from './transform-errors.ts';

export type { OutputMatrix };

export interface TransformOptions<Out extends OutputMatrix = OutputMatrix> {
  /** Receives the output instead of a new matrix. It may be the input matrix. */
  out?: Out;
  /** The indices of the rows to transform, in output order. The default is all rows. */
  rows?: ArrayLike<number>;
}

const transformSchema: OptionSchema<TransformOptions> = /* @__PURE__ */ defineOptionSchema(() => ({
  out: createValidator(
    ['a matrix whose data is a Float64Array or a Float32Array', '一个 data 为 Float64Array 或 Float32Array 的矩阵'],
    (out) => ['Float64Array', 'Float32Array'].includes((out as OutputMatrix)?.data?.[Symbol.toStringTag]),
  ),
  rows: rowIndicesValidator,
}));

/** Module-private, so that JavaScript callers cannot invoke the constructor. */
const CONSTRUCTOR_TOKEN = Symbol();

/** An immutable fitted transform, created by `fit`, `fitBatches` or `fromJSON`. */
export class Preprocessor {
  readonly inputWidth: number;
  readonly outputWidth: number;
  /** The input column names, if the training data had names. */
  readonly columns?: readonly string[];
  /** The kind and parse options of each input column, if the training data was a table. */
  readonly forms?: readonly ColumnForm[];
  /** Whether `transform` throws on a missing number, or which statistic it imputes. */
  readonly missing: 'error' | 'mean' | 'median';
  readonly #transform: Transform;
  #compiledStages?: CompiledStage[];
  #forwardPipeline?: Pipeline;
  #inversePipeline?: Pipeline;
  #outlierScorer?: (input: InputRows) => OutlierScores;
  #outputSchema?: OutputSchema;
  #steps?: readonly FittedStep[];

  private constructor(transform: Transform, token: symbol) {
    if (token !== CONSTRUCTOR_TOKEN) throw createError('preprocessorConstructorCalled', {});
    this.#transform = transform;
    this.inputWidth = transform.inputWidth;
    this.outputWidth = getStageWidths(transform)[transform.stages.length];
    this.columns = transform.columns && Object.freeze(transform.columns);
    this.forms = transform.forms && Object.freeze(structuredClone(transform.forms));
    this.missing = transform.stages.find((stage) => stage.kind === 'fill')?.missing ?? 'error';
    Object.freeze(this);
  }

  /** @internal */
  static fromTransform(transform: Transform): Preprocessor {
    return new Preprocessor(transform, CONSTRUCTOR_TOKEN);
  }

  /** Deserializes the result of `toJSON`, or its JSON text. */
  static fromJSON(json: Saved | string): Preprocessor {
    return Preprocessor.fromTransform(deserializeTransform(json));
  }

  /** The output column names, such as `age`, `sex=female` or `pc1`. Undefined if the outputs are unnamed inputs. */
  get outputColumns(): readonly string[] | undefined {
    return this.#getOutputSchema().names;
  }

  /** The role and source input column of each output column. */
  get outputOrigins(): readonly OutputOrigin[] {
    return this.#getOutputSchema().origins;
  }

  /** Whether any output column is a missing indicator. */
  get flagMissing(): boolean {
    return this.outputOrigins.some(({ role }) => role === 'flag');
  }

  get steps(): readonly FittedStep[] {
    const widths = getStageWidths(this.#transform);
    this.#steps ??= Object.freeze(
      this.#transform.stages.flatMap((stage, i) => (isStepStage(stage) ? [toFittedStep(stage, widths[i])] : [])),
    );
    return this.#steps;
  }

  transform<Out extends OutputMatrix = Matrix>(x: PreprocessorInput, options?: TransformOptions<Out>): Out {
    if (options !== undefined) validateOptions<TransformOptions>('transform', options, transformSchema);
    const input = this.#readInput(x, 'transform', options?.rows);
    const pipeline = this.#getForwardPipeline();
    if (!options?.out) return runIntoNewMatrix(pipeline, input) as Out;
    validateOutputMatrix(options.out, input, this.outputWidth);
    if (input.rowCount > 0) pipeline.run(input, { data: options.out.data });
    return options.out;
  }

  /** Bit-identical to `transform`, but runs on workers. Do not modify `x` or `out` until the promise settles. */
  async transformAsync<Out extends OutputMatrix = Matrix>(
    x: PreprocessorInput,
    options: TransformOptions<Out> & AsyncOptions = {},
  ): Promise<Out> {
    const caller = 'transformAsync';
    validateOptions<TransformOptions & AsyncOptions>(caller, options, { ...transformSchema, ...asyncOptionSchema });
    const { out, rows } = options;
    const call = {
      transform: this.#transform,
      inputOptions: { caller, name: 'x', forms: this.#getExpectedForms(x), rows },
      getPipeline: () => this.#getForwardPipeline(),
      prepareMatrices: (table: PreprocessorInput) => {
        const input = this.#readInput(x, caller, rows, table);
        if (out) validateOutputMatrix(out, input, this.outputWidth);
        return { input, out: out ?? createZeroMatrix(input.rowCount, this.outputWidth) };
      },
    };
    return (await runTransformAsync(call, x, options)) as Out;
  }

  /** Inverts `transform`. Along each dropped direction, the result has the training mean. */
  inverseTransform(z: MatrixLike): Matrix {
    const { reproducible } = this.#transform;
    const hint: LocalizedText = ['Every entry must be finite.', '所有元素都必须是有限数。'];
    this.#inversePipeline ??= new Pipeline(compileInverse(this.#transform), this.outputWidth, reproducible, hint);
    const input = new InputRows(z, { caller: 'inverseTransform', name: 'z' });
    assertWidth(input, this.outputWidth);
    return runIntoNewMatrix(this.#inversePipeline, input);
  }

  /** Counts, per column, the rows of `x` whose category does not occur in the training data. */
  countUnseen(x: PreprocessorInput): Unseen[] {
    return countUnseen(this.#transform, this.#readInput(x, 'countUnseen'));
  }

  /** Counts, per column, the cells of `x` that a `clip` step changes. */
  countOutOfRange(x: PreprocessorInput): OutOfRange[] {
    return countOutOfRange(this.#transform, this.getCompiledStages(), this.#readInput(x, 'countOutOfRange'));
  }

  /** Scores each row of `x` against the last PCA or whitening step, inside and outside its retained components. */
  scoreOutliers(x: PreprocessorInput): OutlierScores {
    this.#outlierScorer ??= compileOutlierScorer(this.#transform, this.getCompiledStages());
    return this.#outlierScorer(this.#readInput(x, 'scoreOutliers'));
  }

  /** Exports the transform as one affine map, without the imputation of missing values. */
  toAffine(): Affine {
    return toAffine(this.#transform, this.#getOperations());
  }

  /** Returns a copy with matrices rounded to float32, which halves the saved size. It still computes in float64. */
  toFloat32(): Preprocessor {
    return Preprocessor.fromTransform(roundToFloat32(this.#transform));
  }

  toJSON(): Saved {
    return serializeTransform(this.#transform);
  }

  /** @internal */
  getTransform(): Transform {
    return this.#transform;
  }

  /** @internal */
  getCompiledStages(): readonly CompiledStage[] {
    this.#compiledStages ??= compileForward(this.#transform);
    return this.#compiledStages;
  }

  #getOperations(): CompiledStage['operations'] {
    return this.getCompiledStages().flatMap(({ operations }) => operations);
  }

  #getForwardPipeline(): Pipeline {
    this.#forwardPipeline ??= new Pipeline(this.#getOperations(), this.inputWidth, this.#transform.reproducible);
    return this.#forwardPipeline;
  }

  #getOutputSchema(): OutputSchema {
    this.#outputSchema ??= getOutputSchema(this.#transform);
    return this.#outputSchema;
  }

  #getExpectedForms(x: PreprocessorInput): ColumnForm[] | undefined {
    const { columns, forms } = this.#transform;
    // A fit on a matrix with column names expects every column to be numeric.
    return forms ?? (isTable(x) ? columns?.map((name): ColumnForm => ({ name, kind: 'number' })) : undefined);
  }

  /** `table` is `x`, or a conversion of it. */
  #readInput(x: PreprocessorInput, caller: string, rows?: ArrayLike<number>, table = x): InputRows {
    const { columns } = this.#transform;
    const forms = this.#getExpectedForms(x);
    const input = new InputRows(table, { caller, name: 'x', forms, rows });
    if (!forms && (isRecords(x) || input.categoricals.length > 0)) {
      throw createError('fitHasNoColumnNames', { caller });
    }
    const categoricalForm = !isTable(x) && input.rowCount > 0 && forms?.find(isCategorical);
    if (categoricalForm) throw createError('matrixForCategoricalFit', { caller, column: categoricalForm.name });
    if (columns && isRecords(x)) assertRecordKeys(x, columns, this.missing === 'error' ? [] : columns);
    assertWidth(input, this.inputWidth);
    return input;
  }
}

/** Whether the columns of `x` are matched by name. */
function isTable(x: PreprocessorInput): boolean {
  return isRecords(x) || isTypedRows(x) || isDataFrame(x);
}

function assertWidth({ width, rowCount, source }: InputRows, expectedWidth: number): void {
  // An empty array of rows has no width to validate.
  if (width === expectedWidth || (rowCount === 0 && width === 0)) return;
  const { caller, name, rows, cols } = source;
  throw createError('transformWidthMismatch', { caller, name, rows, cols, expectedCols: expectedWidth });
}

function validateOutputMatrix(out: OutputMatrix, input: InputRows, width: number): void {
  const { caller, rows, cols } = new RowSource(out, input.source.caller, 'out');
  if (rows !== input.rowCount || cols !== width) {
    throw createError('transformOutputShapeMismatch', {
      caller,
      rows,
      cols,
      expectedRows: input.rowCount,
      expectedCols: width,
    });
  }
  if (input.hasUnsafeOverlap(out.data)) throw createError('transformOutputOverlapsInput', { caller });
}

function runIntoNewMatrix(pipeline: Pipeline, input: InputRows): Matrix {
  const result = createZeroMatrix(input.rowCount, pipeline.outputWidth);
  if (input.rowCount > 0) pipeline.run(input, { data: result.data, isNewlyAllocated: true });
  return result;
}
