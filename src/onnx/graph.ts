/** Builds an ONNX graph. Equal nodes and constants are added once, so ensemble members share their common stages. */
import {
  type AttributeValue,
  DATA_TYPE,
  type DataType,
  encodeModel,
  encodeNode,
  encodeTensor,
  ML_OPERATOR,
  type ProtoFields,
  type ValueInfo,
} from './proto.ts';

export type Precision = 'float32' | 'float64';

/** The name of a value in the graph. */
export type TensorName = string;

/** A tensor, or a constant scalar or row vector to broadcast. */
export type Operand = TensorName | number | Float64Array;

/** Starts every generated name, to keep it distinct from the user's column names. */
export const NAME_PREFIX = 'sphering/';
/** Larger constants are weight matrices, which are never compared. */
const MAX_SHARED_CONSTANT_BYTES = 2 ** 20;

export class OnnxGraph {
  /** The type of the constants and intermediate values. */
  precision: Precision;
  /** The type of the floating-point inputs and outputs. */
  readonly dtype: Precision;
  private readonly nodes: ProtoFields[] = [];
  private readonly initializers: ProtoFields[] = [];
  private readonly inputs: ValueInfo[] = [];
  private readonly outputs: ValueInfo[] = [];
  private readonly namesByDefinition = new Map<string, TensorName>();
  private usesMlDomain = false;

  constructor(precision: Precision, dtype: Precision) {
    this.precision = precision;
    this.dtype = dtype;
  }

  addInput(input: ValueInfo): TensorName {
    this.inputs.push(input);
    return input.name;
  }

  /** `tensor` must have the type and shape of `output`. */
  addOutput(tensor: TensorName, output: ValueInfo): void {
    this.nodes.push(encodeNode('Identity', [tensor], output.name, {}));
    this.outputs.push(output);
  }

  /** Adds a scalar, a row vector for broadcasting or, with `shape`, a matrix. */
  addConstant(values: number | Float64Array, shape = typeof values === 'number' ? [] : [values.length]): TensorName {
    const entries = typeof values === 'number' ? [values] : values;
    const typedArray = this.precision === 'float32' ? new Float32Array(entries) : new Float64Array(entries);
    return this.addInitializer(this.precision, shape, new Uint8Array(typedArray.buffer));
  }

  addIndexConstant(values: ArrayLike<number>): TensorName {
    return this.addInitializer('int64', [values.length], new Uint8Array(BigInt64Array.from(values, BigInt).buffer));
  }

  addInitializer(type: DataType, shape: number[], data: Uint8Array | readonly string[]): TensorName {
    const contents = data instanceof Uint8Array && data.length <= MAX_SHARED_CONSTANT_BYTES && data.toBase64();
    return this.defineOnce([type, shape, contents || this.initializers.length], 'constant', (name) =>
      this.initializers.push(encodeTensor(name, type, shape, data)),
    );
  }

  /** Returns the name of the node's output. */
  addNode(operator: string, operands: Operand[], attributes: Record<string, AttributeValue> = {}): TensorName {
    const inputs = operands.map((operand) => (typeof operand === 'string' ? operand : this.addConstant(operand)));
    this.usesMlDomain ||= operator === ML_OPERATOR;
    return this.defineOnce([operator, inputs, attributes], operator, (name) =>
      this.nodes.push(encodeNode(operator, inputs, name, attributes)),
    );
  }

  /** `addNode` for an operator without attributes. */
  readonly apply = (operator: string, ...operands: Operand[]): TensorName => this.addNode(operator, operands);

  addCast(tensor: TensorName, type: DataType = this.precision): TensorName {
    return this.addNode('Cast', [tensor], { to: DATA_TYPE[type] });
  }

  addClip(x: Operand, lower: Operand, upper: Operand): TensorName {
    return this.apply('Min', this.apply('Max', x, lower), upper);
  }

  selectColumns(x: TensorName, columns: readonly number[]): TensorName {
    return this.addNode('Gather', [x, this.addIndexConstant(columns)], { axis: 1 });
  }

  concatColumns(matrices: TensorName[]): TensorName {
    return this.addNode('Concat', matrices, { axis: 1 });
  }

  /** Reduces each row of `x` with `operator`, to a matrix of one column. */
  reduceRows(operator: string, x: TensorName): TensorName {
    return this.apply(operator, x, this.addIndexConstant([1]));
  }

  /** Computes the result of `addNodes` in float64, and casts it to `precision`. */
  withFloat64(addNodes: () => TensorName): TensorName {
    const { precision } = this;
    this.precision = 'float64';
    const result = addNodes();
    this.precision = precision;
    return this.addCast(result);
  }

  /** Returns the serialized ModelProto. Each defined value of `metadata` is stored as JSON. */
  serializeModel(metadata: Record<string, unknown>): Uint8Array {
    const { nodes, initializers, inputs, outputs, usesMlDomain } = this;
    return encodeModel({ nodes, initializers, inputs, outputs, usesMlDomain, metadata });
  }

  private defineOnce(definition: unknown[], label: string, define: (name: TensorName) => void): TensorName {
    const key = JSON.stringify(definition);
    if (!this.namesByDefinition.has(key)) {
      const name = `${NAME_PREFIX}${label}_${this.namesByDefinition.size}`;
      this.namesByDefinition.set(key, name);
      define(name);
    }
    return this.namesByDefinition.get(key) as TensorName;
  }
}
