/** Detects identifier and counter columns from their names and values, independently of row order. */
import { isRowIndex } from '../../io/row-index.ts';
import type { ColumnForm } from '../../preprocessing/index.ts';

/** "ID" followed by a unit of length means inner diameter and does not match. */
const ID_NAME_PATTERN =
  /(^| )(id|uid|uuid|guid)$|^id (?!inch|met[er]|mi[cl])\p{L}{3}|(编号|序号|学号|工号|行号)$|[\u4e00-\u9fff]id$/u;
const PERSON_NAME_PATTERN =
  /^(patient|participant|subject|person|user|customer|speaker)( (no|nr|number|code|name))?$|^(患者|病人|受试者|用户|客户)$/;
/** The names that data frame libraries and databases give to a row index. */
const INDEX_NAME_PATTERN = /^(index|idx|row|rownum|serial|key|identifier|unnamed \d+)$/;
/** These suffixes also occur in measurement names, such as "cell number", so the values must be sequential too. */
const SERIAL_NAME_PATTERN = /(^| )(index|idx|row|rownum|serial|key|identifier)$| (no|nr|num|number|code)$|(#|索引)$/;
/** Serial numbers occupy at least this fraction of an arithmetic progression. */
const MIN_SERIAL_DENSITY = 0.5;
/** A column such as "subject" or "shop id" with fewer distinct values is categorical. */
export const MIN_DISTINCT_ID_COUNT = 8;

type ColumnHeader = Pick<ColumnForm, 'name' | 'kind'>;

export function normalizeColumnName(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\s_.:-]+/g, ' ')
    .trim()
    .toLowerCase();
}

export function hasIdName(name: string): boolean {
  return [ID_NAME_PATTERN, PERSON_NAME_PATTERN].some((pattern) => pattern.test(normalizeColumnName(name)));
}

export function dropMissing(values: Float64Array): Float64Array {
  return values.filter((value) => !Number.isNaN(value));
}

export function countDistinct(values: Float64Array): number {
  const sorted = dropMissing(values).sort();
  return sorted.reduce((count, value, i) => count + Number(value !== sorted[i - 1]), 0);
}

/** Returns false if `sampleValues` rule out an id column. Text is passed as integer codes or hashes. */
export function isIdCandidate({ name, kind }: ColumnHeader, sampleValues: Float64Array): boolean {
  const values = dropMissing(sampleValues);
  if (kind === 'date' || !values.every(Number.isInteger)) return false;
  return countDistinct(values) === values.length || hasIdName(name);
}

/** `values` must be distinct integers. */
function isSequential(values: Float64Array): boolean {
  const sorted = values.toSorted();
  const computeGcd = (a: number, b: number): number => (b === 0 ? a : computeGcd(b, a % b));
  const stride = sorted.reduce((gcd, value) => computeGcd(value - sorted[0], gcd), 0);
  return values.length * stride >= MIN_SERIAL_DENSITY * (sorted[sorted.length - 1] - sorted[0]);
}

export function isIdColumn(header: ColumnHeader, allValues: Float64Array): boolean {
  const { name, kind } = header;
  const values = dropMissing(allValues);
  if (values.length < MIN_DISTINCT_ID_COUNT || !isIdCandidate(header, values)) return false;
  if (hasIdName(name)) return countDistinct(values) >= MIN_DISTINCT_ID_COUNT;
  const normalizedName = normalizeColumnName(name);
  if (kind === 'text' || INDEX_NAME_PATTERN.test(normalizedName)) return true;
  return SERIAL_NAME_PATTERN.test(normalizedName) ? isSequential(values) : isRowIndex(values);
}
