/** Infers the schema of records from their values. */
import { isDateString } from '../utils/dates.ts';
import { createError } from './errors.ts';
import { getRecord, inferValueKind, isMissing, normalizeValue, type Records } from './record-fields.ts';
import type { ColumnForm, ValueKind } from './typed-rows.ts';

/** A number with optional digit grouping, exponent, currency symbol and percent sign. */
const NUMBER_TEXT =
  /^[-+]?(?:\p{Sc} ?)?[-+]?(?=[.,]?\d)(?:\d{1,3}(?:([,. ])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?|\d*(?:[.,]\d+)?)(?:e[-+]?\d+)? ?[%\p{Sc}]?$/iu;
/** In a match of NUMBER_TEXT, the characters that codes such as postcodes do not contain. */
const MEASUREMENT_MARKER = /[.,\p{Sc}]/u;
/** Day, month and year. A month such as 2024-03, a time and a version such as 10.11.12 may be categories. */
const FULL_DATE_TEXT = /^(?=.*\d{4})(?!\d{4}\W\d\d$|\p{L}+\W+\d{4}$)/u;
const MISSING_TEXT = /^(?:|n\/?a|nan|null|none|[-?])$/i;

interface ColumnState {
  name: string;
  /** False if the column is not requested, or is declared as text. */
  isInferred: boolean;
  /** Unset until a value occurs. */
  kind?: ValueKind;
  hasOnlyStrings: boolean;
  /** Whether every string so far is a number or a missing-value marker. */
  hasOnlyNumberText: boolean;
  /** The first string that is a number with a separator or a currency symbol. */
  measurementText?: string;
  /** Like `hasOnlyNumberText`, for dates in any format. */
  hasOnlyDateText: boolean;
  hasDate?: boolean;
  /** The first string that is not an ISO date. */
  nonIsoText?: string;
}

/** Infers column forms from batches of records: for `names`, or for all keys in order of first appearance. */
export class RecordSchemaBuilder {
  private readonly columnStates = new Map<string, ColumnState>();
  private readonly requestedNames?: ReadonlySet<string>;
  private readonly textNames?: ReadonlySet<string>;

  /** If `textNames` is set, those columns are text, and any other text column of numbers or dates is an error. */
  constructor(names?: readonly string[], textNames?: readonly string[]) {
    this.requestedNames = names && new Set(names);
    this.textNames = textNames && new Set(textNames);
  }

  addRecords(records: Records): this {
    // Consecutive records usually have the same keys in the same order, which saves a lookup by name.
    const statesByPosition: ColumnState[] = [];
    for (let row = 0; row < records.length; row++) {
      const record = getRecord(records, row);
      let position = 0;
      for (const name in record) {
        // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 removes this form of the check from a for-in loop.
        if (!Object.prototype.hasOwnProperty.call(record, name)) continue;
        if (statesByPosition[position]?.name !== name) statesByPosition[position] = this.getColumnState(name);
        const state = statesByPosition[position++];
        const value = record[name];
        if (state.isInferred && (typeof value !== 'number' || state.kind !== 'number'))
          addValue(state, normalizeValue(value), row);
      }
    }
    return this;
  }

  get forms(): ColumnForm[] {
    for (const column of [...(this.requestedNames ?? []), ...(this.textNames ?? [])]) {
      if (!this.columnStates.has(column))
        throw createError('absentColumn', { column, present: [...this.columnStates.keys()] });
    }
    return Array.from(this.requestedNames ?? this.columnStates.keys(), (name) => {
      const {
        kind = 'number',
        hasOnlyNumberText,
        measurementText,
        hasOnlyDateText,
        hasDate,
        nonIsoText,
      } = this.getColumnState(name);
      if (this.textNames && hasOnlyNumberText && measurementText !== undefined)
        throw createError('numbersStoredAsStrings', { column: name, value: measurementText });
      if (this.textNames && hasOnlyDateText && hasDate && nonIsoText !== undefined)
        throw createError('datesStoredAsStrings', { column: name, value: nonIsoText });
      return { name, kind };
    });
  }

  private getColumnState(name: string): ColumnState {
    let state = this.columnStates.get(name);
    if (!state) {
      const kind = this.textNames?.has(name) ? 'text' : undefined;
      const isInferred = !kind && this.requestedNames?.has(name) !== false;
      state = { name, isInferred, kind, hasOnlyStrings: true, hasOnlyNumberText: true, hasOnlyDateText: true };
      this.columnStates.set(name, state);
    }
    return state;
  }
}

function addValue(state: ColumnState, value: unknown, row: number): void {
  if (isMissing(value)) return;
  if (typeof value === 'string' && state.hasOnlyNumberText) trackNumberText(state, value.trim());
  if (typeof value === 'string' && state.kind === 'text' && !state.hasOnlyDateText) return;
  const kind = inferValueKind(value, state.name, row);
  if (kind === 'date') state.hasDate = true;
  else if (kind === 'text' && state.hasOnlyDateText) trackDateText(state, (value as string).trim());
  state.hasOnlyStrings &&= typeof value === 'string';
  state.kind ??= kind;
  if (kind === state.kind) return;
  if (!state.hasOnlyStrings)
    throw createError('mixedKinds', { column: state.name, kinds: [state.kind, kind], value: `${value}` });
  state.kind = 'text';
}

function trackNumberText(state: ColumnState, text: string): void {
  if (!NUMBER_TEXT.test(text)) state.hasOnlyNumberText = MISSING_TEXT.test(text);
  else if (MEASUREMENT_MARKER.test(text)) state.measurementText ??= text;
}

function trackDateText(state: ColumnState, text: string): void {
  state.nonIsoText ??= text;
  if (isDateString(text) && FULL_DATE_TEXT.test(text)) state.hasDate = true;
  else state.hasOnlyDateText = MISSING_TEXT.test(text);
}
