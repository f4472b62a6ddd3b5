/** Parquet has no duration type: Arrow stores an INT64, and its unit in a FlatBuffers copy of its own schema. */
import type { FileMetaData } from 'hyparquet';

/** Field positions and the `Type` tag, from Arrow's Message.fbs and Schema.fbs. */
const [MESSAGE_HEADER, SCHEMA_FIELDS, DURATION_UNIT] = [2, 1, 0];
const [FIELD_TYPE_TAG, FIELD_TYPE, FIELD_CHILDREN] = [2, 3, 5];
const DURATION_TAG = 18;
/** `TimeUnit` enumerates seconds, milliseconds, microseconds and nanoseconds. */
const DEFAULT_TIME_UNIT = 1;
const CONTINUATION_MARKER = -1;

/** Returns, for each leaf column in order, the number of fractional digits of its unit if it is a duration. */
export function readDurationScales({ key_value_metadata, schema }: FileMetaData): (number | undefined)[] {
  const base64 = key_value_metadata?.find(({ key }) => key === 'ARROW:schema')?.value;
  if (!base64) return [];
  const view = new DataView(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)).buffer);
  const dereference = (offset: number): number => offset + view.getUint32(offset, true);
  /** Returns the offset of field `position` of `table`, or 0 if it has its default value. */
  const findField = (table: number, position: number): number => {
    const vtable = table - view.getInt32(table, true);
    const entryOffset = 4 + 2 * position;
    const fieldOffset = entryOffset < view.getUint16(vtable, true) ? view.getUint16(vtable + entryOffset, true) : 0;
    return fieldOffset && table + fieldOffset;
  };

  const scales: (number | undefined)[] = [];
  /** Visits the Arrow fields that `vectorField` lists, and returns their count. */
  function visitFields(vectorField: number): number {
    const vector = vectorField && dereference(vectorField);
    const fieldCount = vector && view.getUint32(vector, true);
    for (let k = 1; k <= fieldCount && scales.length <= schema.length; k++) {
      const field = dereference(vector + 4 * k);
      if (visitFields(findField(field, FIELD_CHILDREN)) > 0) continue;
      if (view.getUint8(findField(field, FIELD_TYPE_TAG)) === DURATION_TAG) {
        const unitField = findField(dereference(findField(field, FIELD_TYPE)), DURATION_UNIT);
        scales.push(3 * (unitField ? view.getUint16(unitField, true) : DEFAULT_TIME_UNIT));
      } else scales.push(undefined);
    }
    return fieldCount;
  }
  // The message follows its length and, since Arrow 0.15, a marker.
  const message = dereference(view.getInt32(0, true) === CONTINUATION_MARKER ? 8 : 4);
  visitFields(findField(dereference(findField(message, MESSAGE_HEADER)), SCHEMA_FIELDS));
  // A tool that drops columns may copy the metadata unchanged.
  return scales.length === schema.filter(({ type }) => type).length ? scales : [];
}
