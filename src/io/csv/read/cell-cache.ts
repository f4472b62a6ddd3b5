import { MAX_CELL_ID_COUNT } from '../../../generated/constants.ts';

/** A direct-mapped cache of parse results, keyed by `RowCursor.getCellId`, which is −1 for an uncacheable cell. */
export class CellCache {
  private readonly cellIds = new Float64Array(MAX_CELL_ID_COUNT).fill(Number.NaN);
  /** One column may be requested twice, with different parse options. */
  private readonly requestIndices = new Int32Array(MAX_CELL_ID_COUNT);
  private readonly values = new Float64Array(MAX_CELL_ID_COUNT);

  hasValue(cellId: number, requestIndex: number): boolean {
    const slot = cellId & (MAX_CELL_ID_COUNT - 1);
    return this.cellIds[slot] === cellId && this.requestIndices[slot] === requestIndex;
  }

  /** Requires `hasValue`. */
  getValue(cellId: number): number {
    return this.values[cellId & (MAX_CELL_ID_COUNT - 1)];
  }

  /** Returns `value`. */
  setValue(cellId: number, requestIndex: number, value: number): number {
    if (cellId < 0) return value;
    const slot = cellId & (MAX_CELL_ID_COUNT - 1);
    this.cellIds[slot] = cellId;
    this.requestIndices[slot] = requestIndex;
    this.values[slot] = value;
    return value;
  }

  clear(): void {
    this.cellIds.fill(Number.NaN);
  }
}
