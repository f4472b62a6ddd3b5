// Functions imported from src/io/csv/kernels.ts, for the rare cells that need the JavaScript runtime.

/** Writes any `value` at `output`, and returns the end address. */
export declare function writeNumber(value: f64, output: usize): usize;

/** Whether a spreadsheet would evaluate the UTF-8 text in [start, end). */
export declare function isFormula(start: usize, end: usize): bool;
