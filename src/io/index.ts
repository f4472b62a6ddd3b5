export { type NpyType, npyHeader, toNpy } from './binary/npy.ts';
export { textValue } from './cells.ts';
export { type CsvColumn, type CsvOptions, toCsv } from './csv/write.ts';
export { loadTable, placeOfRow } from './load.ts';
export { describeLeftOut, matchColumns } from './names.ts';
export { openTable } from './table.ts';
export { formsOf, loadTyped, previewTable, typedBatches } from './typed.ts';
export type * from './types.ts';
