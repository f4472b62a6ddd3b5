/** Flattens a Parquet schema into fields, and converts their decoded leaves to columns. */
import { type FileMetaData, parquetSchema, type SchemaTree } from 'hyparquet';
import { assembleColumn } from 'hyparquet/src/assemble.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { getMaxDefinitionLevel, isListLike, isMapLike } from 'hyparquet/src/schema.js';
import { formatCellValue } from '../cell-formatting.ts';
import { type ColumnChunk, MAX_NESTING_DEPTH, NULL_INDEX } from '../columnar/column-source.ts';
import { createError } from '../errors.ts';
import { MAX_CELL_COUNT, MAX_COLUMN_COUNT } from '../limits.ts';
import { readDurationScales } from './arrow-schema.ts';
import { getLeafType, type LeafType } from './logical-types.ts';
import type { DecodedLeaf } from './pages.ts';

/** Each path leads from the root of the schema to a node. */
type SchemaPath = SchemaTree[];

export interface ParquetField {
  name: string;
  path: SchemaPath;
  leafPaths: SchemaPath[];
  /** The position of the first leaf among the column chunks of a row group. Names need not be unique. */
  firstLeafIndex: number;
  /** Undefined if the values are assembled from their leaves and formatted as JSON. */
  leafType?: LeafType;
  /** For a list of numbers, which becomes one column per element: 0 until a non-empty list is read. */
  listLength?: number;
}

export interface RowGroupLocation {
  fileName: string;
  firstRow: number;
  rowCount: number;
}

const OPAQUE_TYPE_PATTERN = /JSON|VARIANT|GEO/;

/** The members of a struct `a` become the fields `a.x` and `a.y`, unless `unflattenedNames` contains `a`. */
export function flattenSchema(metadata: FileMetaData, unflattenedNames: ReadonlySet<unknown>): ParquetField[] {
  const durationScales = readDurationScales(metadata);
  const fields: ParquetField[] = [];
  let leafCount = 0;
  function visitNode(path: SchemaPath): void {
    const node = path[path.length - 1];
    const { element, children } = node;
    const name = node.path.join('.');
    const isOpaque = OPAQUE_TYPE_PATTERN.test(element.logical_type?.type ?? element.converted_type ?? '');
    const isSingular = !isOpaque && element.repetition_type !== 'REPEATED' && !isListLike(node) && !isMapLike(node);
    const mayFlatten = !unflattenedNames.has(name);
    if (isSingular && !element.type && mayFlatten && node.path.length <= MAX_NESTING_DEPTH) {
      for (const child of children) visitNode([...path, child]);
      return;
    }
    const field: ParquetField = { name, path, leafPaths: getLeafPaths(path), firstLeafIndex: leafCount };
    const leaf = isSingular ? node : findListElement(node);
    if (leaf?.element.type) {
      const leafType = getLeafType(leaf.element, durationScales[leafCount]);
      const isNumeric = leafType.storageType !== 'string' && leafType.storageType !== 'timestamp';
      if (isSingular) field.leafType = leafType;
      else if (isNumeric && mayFlatten) Object.assign(field, { leafType, listLength: 0 });
    }
    leafCount += field.leafPaths.length;
    fields.push(field);
  }
  const root = parquetSchema(metadata);
  for (const child of root.children) visitNode([root, child]);
  return fields;
}

function getLeafPaths(path: SchemaPath): SchemaPath[] {
  const { element, children } = path[path.length - 1];
  return element.type ? [path] : children.flatMap((child) => getLeafPaths([...path, child]));
}

/** Returns the element of a one-dimensional list, in the standard or a legacy layout. */
function findListElement(node: SchemaTree): SchemaTree | undefined {
  if (!isListLike(node)) return node.element.repetition_type === 'REPEATED' ? node : undefined;
  const [repeatedNode] = node.children;
  const [child] = repeatedNode.children;
  if (!child || ['array', `${node.element.name}_tuple`].includes(repeatedNode.element.name)) return repeatedNode;
  return child.element.repetition_type === 'REPEATED' ? undefined : child;
}

/** Returns the columns of `field` in one row group. `leaves` corresponds to `field.leafPaths`. */
export function convertField(field: ParquetField, leaves: DecodedLeaf[], location: RowGroupLocation): ColumnChunk[] {
  for (const { indices, repetitionLevels } of leaves) {
    let rowCount = indices.length;
    for (let k = 0; k < repetitionLevels.length; k++) if (repetitionLevels[k] > 0) rowCount--;
    if (rowCount !== location.rowCount) throw new RangeError('A column does not have the row count of its group.');
  }
  if (!field.leafType) return [assembleValues(field, leaves, location.rowCount)];
  const chunk = field.leafType.convertLeaf(leaves[0]);
  if (field.listLength === undefined) return [chunk];
  const { numbers, strings } = chunk;
  const stringIndices = strings && splitList(field, leaves[0], strings.indices, location);
  return splitList(field, leaves[0], numbers?.indices as Int32Array, location).map((indices, k) => ({
    numbers: numbers && { ...numbers, indices },
    strings: strings && stringIndices && { ...strings, indices: stringIndices[k] },
  }));
}

/** Distributes `entryIndices` to one array per list position. Sets `field.listLength` at the first non-empty list. */
function splitList(
  field: ParquetField,
  { definitionLevels, repetitionLevels }: DecodedLeaf,
  entryIndices: Int32Array,
  { fileName: file, firstRow, rowCount }: RowGroupLocation,
): Int32Array[] {
  const [leafPath] = field.leafPaths;
  const repeatedDepth = leafPath.findLastIndex(({ element }) => element.repetition_type === 'REPEATED');
  const elementLevel = getMaxDefinitionLevel(leafPath.slice(0, repeatedDepth + 1));
  const columns: Int32Array[] = [];
  for (let row = 0, start = 0, end = 1; row < rowCount; row++, start = end++) {
    while (end < entryIndices.length && repetitionLevels[end] > 0) end++;
    if (definitionLevels[start] < elementLevel) continue;
    const length = end - start;
    field.listLength ||= length;
    if (length !== field.listLength)
      throw createError('unevenLists', {
        file,
        row: firstRow + row + 1,
        column: field.name,
        length,
        expected: field.listLength,
      });
    if (length > MAX_COLUMN_COUNT) throw createError('tooManyFileColumns', { file, limit: MAX_COLUMN_COUNT });
    if (length * rowCount > MAX_CELL_COUNT)
      throw createError('tooManyCells', { file, cells: length * rowCount, limit: MAX_CELL_COUNT });
    while (columns.length < length) columns.push(new Int32Array(rowCount).fill(NULL_INDEX));
    for (let k = 0; k < length; k++) columns[k][row] = entryIndices[start + k];
  }
  return columns;
}

/** Reassembles the nested values of `field`, and formats them as JSON. */
function assembleValues({ path }: ParquetField, leaves: DecodedLeaf[], rowCount: number): ColumnChunk {
  const leafPages: Parameters<typeof assembleColumn>[1] = new Map();
  // hyparquet finds a leaf by its dotted path, which need not be unique, so each is renamed to its position.
  const renameLeaves = (node: SchemaTree): SchemaTree => {
    if (!node.element.type) return { ...node, children: node.children.map(renameLeaves) };
    const key = String(leafPages.size);
    const { values, indices, definitionLevels, repetitionLevels, decoder } = leaves[leafPages.size];
    const logicalValues = convert(values, decoder);
    const data = [
      Array.from(
        indices.filter((index) => index !== NULL_INDEX),
        (index) => logicalValues[index],
      ),
    ];
    leafPages.set(key, { skipped: 0, data, definitionLevels, repetitionLevels });
    return { ...node, path: [key] };
  };
  const ancestors = path.slice(1, -1);
  const tree = ancestors.reduceRight(
    (child, parent) => ({ ...parent, children: [child] }),
    renameLeaves(path[path.length - 1]),
  );
  const cells = assembleColumn(tree, leafPages, DEFAULT_PARSERS, 0, rowCount).map((row) =>
    formatCellValue(ancestors.reduce((struct) => struct && Object.values(struct)[0], row)),
  );
  const indices = Int32Array.from(cells, (cell, i) => (cell === '' || cell === '[]' ? NULL_INDEX : i));
  return { strings: { indices, values: cells } };
}
