/** Encodes the messages of onnx.proto. The numbers are that file's field numbers. */
import { PbfWriter } from 'pbf';

/** The fields of a protobuf message. A nested `ProtoFields` value is an embedded message. */
export type ProtoFields = [field: number, value: number | string | Uint8Array | ProtoFields][];

/** TensorProto.DataType */
export const DATA_TYPE = { float32: 1, int64: 7, string: 8, bool: 9, float64: 11 } as const;
export type DataType = keyof typeof DATA_TYPE;

export type AttributeValue = number | { ints: readonly number[] } | { strings: readonly string[] };

/** A graph input or output with a dynamic row count: a matrix of `columnCount` columns or, without it, a vector. */
export interface ValueInfo {
  name: string;
  type: DataType;
  columnCount?: number;
}

/** AttributeProto.AttributeType */
const ATTRIBUTE_TYPE = { int: 2, ints: 7, strings: 8 };
/** Opset 18 is supported by all current runtimes, and its reductions take their axes as an input. */
const OPSET_VERSION = 18;
const IR_VERSION = 8;
/** The domain of `LabelEncoder`, the only standard operator that looks up strings. */
const ML_DOMAIN = 'ai.onnx.ml';
const ML_OPSET_VERSION = 2;
export const ML_OPERATOR = 'LabelEncoder';

function repeatField(field: number, values: readonly ProtoFields[0][1][]): ProtoFields {
  return values.map((value) => [field, value]);
}

// biome-ignore format: AttributeProto
function encodeAttribute(name: string, value: AttributeValue): ProtoFields {
  if (typeof value === 'number') return [[1, name], [3, value], [20, ATTRIBUTE_TYPE.int]];
  if ('ints' in value) return [[1, name], ...repeatField(8, value.ints), [20, ATTRIBUTE_TYPE.ints]];
  return [[1, name], ...repeatField(9, value.strings), [20, ATTRIBUTE_TYPE.strings]];
}

// biome-ignore format: NodeProto
export function encodeNode(operator: string, inputs: string[], output: string, attributes: Record<string, AttributeValue>): ProtoFields {
  return [
    ...repeatField(1, inputs), [2, output], [4, operator],
    ...repeatField(5, Object.entries(attributes).map(([name, value]) => encodeAttribute(name, value))),
    ...repeatField(7, operator === ML_OPERATOR ? [ML_DOMAIN] : []),
  ];
}

// biome-ignore format: TensorProto
export function encodeTensor(name: string, type: DataType, shape: number[], data: Uint8Array | readonly string[]): ProtoFields {
  const dataFields = data instanceof Uint8Array ? repeatField(9, [data]) : repeatField(6, data);
  return [...repeatField(1, shape), [2, DATA_TYPE[type]], [8, name], ...dataFields];
}

// biome-ignore format: ValueInfoProto with a tensor type and shape
function encodeValueInfo({ name, type, columnCount }: ValueInfo): ProtoFields {
  const shape: ProtoFields = [[1, [[2, 'rows']]], ...repeatField(1, columnCount === undefined ? [] : [[[1, columnCount]]])];
  return [[1, name], [2, [[1, [[1, DATA_TYPE[type]], [2, shape]]]]]];
}

export interface ModelParts {
  nodes: ProtoFields[];
  initializers: ProtoFields[];
  inputs: ValueInfo[];
  outputs: ValueInfo[];
  usesMlDomain: boolean;
  /** Each defined value is stored as JSON. */
  metadata: Record<string, unknown>;
}

// biome-ignore format: ModelProto, and GraphProto in it
export function encodeModel({ nodes, initializers, inputs, outputs, usesMlDomain, metadata }: ModelParts): Uint8Array {
  const graph: ProtoFields = [
    ...repeatField(1, nodes), [2, 'sphering'], ...repeatField(5, initializers),
    ...repeatField(11, inputs.map(encodeValueInfo)), ...repeatField(12, outputs.map(encodeValueInfo)),
  ];
  const metadataEntries = Object.entries(metadata).filter(([, value]) => value !== undefined);
  const writer = new PbfWriter();
  writeFields([
    [1, IR_VERSION], [2, 'sphering'], [7, graph], [8, [[2, OPSET_VERSION]]],
    ...repeatField(8, usesMlDomain ? [[[1, ML_DOMAIN], [2, ML_OPSET_VERSION]]] : []),
    ...repeatField(14, metadataEntries.map(([key, value]) => [[1, key], [2, JSON.stringify(value)]])),
  ], writer);
  // Copy the bytes so that the result's `.buffer` has no unused capacity.
  return writer.finish().slice();
}

function writeFields(fields: ProtoFields, writer: PbfWriter): void {
  for (const [fieldNumber, value] of fields) {
    if (typeof value === 'number') writer.writeVarintField(fieldNumber, value);
    else if (typeof value === 'string') writer.writeStringField(fieldNumber, value);
    else if (value instanceof Uint8Array) writer.writeBytesField(fieldNumber, value);
    else writer.writeMessage(fieldNumber, writeFields, value);
  }
}
