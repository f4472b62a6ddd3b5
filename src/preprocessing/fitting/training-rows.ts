import { isCategorical } from '../../data/typed-rows.ts';
import { RowSource } from '../../linalg/row-source.ts';
import { forEachChunk } from '../chunks.ts';
import type { PassPurpose } from '../errors.ts';
import type { InputRows } from '../input/input-rows.ts';
import type { Operation } from '../pipeline/operations.ts';
import { getOutputColumns, type OutputColumn } from '../pipeline/outputs.ts';
import { Pipeline } from '../pipeline/pipeline.ts';
import { createEncodeOperation } from '../pipeline/stages/encoding.ts';
import { compileStageForward, getStageWidth, isStepStage, type Stage } from '../pipeline/stages/stage.ts';
import type { Transform } from '../pipeline/transform.ts';
import { measureRounding } from '../statistics/rank/rounding.ts';
import { createIndexRange, findIndices } from '../vectors.ts';
import type { Pass, StepInput } from './passes.ts';

export type InputSchema = Pick<Transform, 'inputWidth' | 'columns' | 'forms'>;

/** The fitted stages run in chunks that are large enough to amortize copying their matrices into the workspace. */
const CHUNK_ELEMENT_COUNT = 2 ** 20;
const MIN_CHUNK_ROWS = 256;

/** Writes NaN into the output `chunk` wherever the corresponding value of `batch` is missing. */
type MissingValueRestorer = (batch: InputRows, startRow: number, rowCount: number, chunk: Float64Array) => void;

/** The training rows, transformed by the stages that have been fitted so far. */
export class TrainingRows {
  readonly schema: InputSchema;
  readonly stages: Stage[] = [];
  /** The input width of each stage, followed by the output width. */
  private readonly widths: number[];
  private readonly compiledStages: Operation[][] = [];
  /** The indices of the input columns that a step has mixed with other columns. */
  private readonly mixedInputs = new Set<number>();
  private readonly reproducible?: boolean;
  private readonly isMomentsOnly: boolean;
  /** All training rows, if they are in memory. */
  private readonly input?: InputRows;

  constructor(schema: InputSchema, reproducible?: boolean, isMomentsOnly = false, input?: InputRows) {
    this.schema = schema;
    this.widths = [schema.inputWidth];
    this.reproducible = reproducible;
    this.isMomentsOnly = isMomentsOnly;
    this.input = input;
  }

  get width(): number {
    return this.widths[this.stages.length];
  }

  get outputs(): OutputColumn[] {
    return getOutputColumns({ ...this.schema, stages: this.stages });
  }

  /** Whether the outputs may include one-hot, cycle or missing-indicator columns. */
  get hasNonNumericOutputs(): boolean {
    return this.stages.some(
      (stage) => stage.kind === 'encoding' || (stage.kind === 'fill' && stage.flagged.length > 0),
    );
  }

  addStage(stage: Stage, mixesColumns = false): void {
    if (mixesColumns && isStepStage(stage) && this.hasImputation) {
      const { outputs } = this;
      for (const j of stage.columns ?? outputs.keys()) this.mixedInputs.add(outputs[j].input);
    }
    this.widths.push(getStageWidth(stage, this.width));
    this.stages.push(stage);
  }

  /** Returns the operations of each stage. Compilation is lazy, so the final stage of a fit is never compiled here. */
  compileStages(): Operation[][] {
    for (let i = this.compiledStages.length; i < this.stages.length; i++) {
      this.compiledStages.push(compileStageForward(this.stages[i], this.widths[i], this.reproducible));
    }
    return this.compiledStages;
  }

  /** Returns the input of a step that selects `columns`, with `extraOperations` appended. */
  createStepInput(columns?: number[], extraOperations: Operation[] = []): StepInput {
    const { reproducible, isMomentsOnly, input } = this;
    const selection: Operation[] = columns ? [{ kind: 'subset', columns: [], operations: [], order: columns }] : [];
    const getOperationsFrom = (stageIndex: number): Operation[] => [
      ...this.compileStagesFor(columns).slice(stageIndex).flat(),
      ...selection,
      ...extraOperations,
    ];
    return {
      createPass: (purpose, visitBatch) => this.createPass(getOperationsFrom(0), purpose, visitBatch),
      createPassWithMissing: (purpose, visitBatch) =>
        this.createPass(
          getOperationsFrom(0),
          purpose,
          visitBatch,
          this.hasImputation ? this.createMissingValueRestorer(columns) : undefined,
        ),
      withOperations: (operations) => this.createStepInput(columns, [...extraOperations, ...operations]),
      measureRounding: () => {
        // Encoding and imputation precede the steps and preserve the stored values.
        const firstStepIndex = this.stages.filter((stage) => !isStepStage(stage)).length;
        const encodingOperations = this.compileStages().slice(0, firstStepIndex).flat();
        return measureRounding(
          (purpose, visitBatch) => this.createPass(encodingOperations, purpose, visitBatch),
          getOperationsFrom(firstStepIndex),
          reproducible,
        );
      },
      inMemory: input && {
        rowCount: input.rowCount,
        forEachBatch: (visitBatch) =>
          this.createPass(getOperationsFrom(0), { kind: 'rank' }, visitBatch).visitBatch(input),
      },
      isMomentsOnly,
      reproducible,
    };
  }

  /** Like `compileStages`, but omits the encoding of categories and cycles if no step so far, nor `columns`, can use them. */
  private compileStagesFor(columns?: number[]): Operation[][] {
    const [encoding] = this.stages;
    if (!columns || encoding?.kind !== 'encoding' || this.stages.some(isStepStage)) return this.compileStages();
    const { outputs } = this;
    const isNumericOnly = columns.every((j) => outputs[j].role === 'value');
    return this.compileStages().with(0, [createEncodeOperation(encoding, isNumericOnly)]);
  }

  private createPass(
    operations: Operation[],
    purpose: PassPurpose,
    visitBatch: (batch: RowSource) => void,
    restoreMissing?: MissingValueRestorer,
  ): Pass {
    const pipeline = new Pipeline(operations, this.schema.inputWidth, this.reproducible);
    const cols = pipeline.outputWidth;
    const chunkSize = Math.ceil(Math.max(MIN_CHUNK_ROWS, CHUNK_ELEMENT_COUNT / Math.max(this.schema.inputWidth, cols)));
    let buffer = new Float64Array(0);
    const visitChunks = (batch: InputRows): void =>
      forEachChunk(batch.rowCount, chunkSize, (startRow, rowCount) => {
        if (buffer.length < rowCount * cols) buffer = new Float64Array(rowCount * cols);
        const data = buffer.subarray(0, rowCount * cols);
        pipeline.run(batch, { data }, startRow, rowCount);
        restoreMissing?.(batch, startRow, rowCount, data);
        visitBatch(new RowSource({ rows: rowCount, cols, data }, batch.source.caller, batch.source.name));
      });
    return {
      purpose,
      visitBatch: (batch) =>
        operations.length === 0 && batch.isWholeMatrix ? visitBatch(batch.source) : visitChunks(batch),
    };
  }

  private get hasImputation(): boolean {
    return this.stages.some(({ kind }) => kind === 'fill');
  }

  private createMissingValueRestorer(columns?: number[]): MissingValueRestorer {
    const { outputs, schema } = this;
    const numericInputs = findIndices(
      schema.inputWidth,
      (input) => !schema.forms || !isCategorical(schema.forms[input]),
    );
    const numericIndexByInput = new Map(numericInputs.map((input, numericIndex) => [input, numericIndex]));
    const sourceIndices = (columns ?? createIndexRange(outputs.length)).map((j) => {
      const { role, input } = outputs[j];
      return (role === 'value' || role === 'ramp') && !this.mixedInputs.has(input)
        ? (numericIndexByInput.get(input) as number)
        : -1;
    });
    let rawValues = new Float64Array(0);
    return (batch, startRow, rowCount, chunk) => {
      if (rawValues.length < rowCount * batch.cols) rawValues = new Float64Array(rowCount * batch.cols);
      batch.copyNumericRows(startRow, rowCount, rawValues);
      for (let i = 0, offset = 0; i < rowCount; i++) {
        for (let j = 0; j < sourceIndices.length; j++, offset++) {
          if (sourceIndices[j] >= 0 && Number.isNaN(rawValues[i * batch.cols + sourceIndices[j]]))
            chunk[offset] = Number.NaN;
        }
      }
    };
  }
}
