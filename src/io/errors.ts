/** The errors of reading and writing files. Each hint names the option that resolves the error. */
import { createErrorFactory, type ErrorCatalog, type ErrorFactory } from '../utils/error-catalog.ts';
import { cellErrors } from './errors/cell-errors.ts';
import { columnErrors } from './errors/column-errors.ts';
import { fileErrors } from './errors/file-errors.ts';
import { layoutErrors } from './errors/layout-errors.ts';
import { writeErrors } from './errors/write-errors.ts';

export type { UnsupportedFormat } from './errors/file-errors.ts';
export type { CellLocation, SourceLocation } from './errors/message-parts.ts';

export const ioErrors = {
  ...fileErrors,
  ...layoutErrors,
  ...cellErrors,
  ...columnErrors,
  ...writeErrors,
} as const satisfies ErrorCatalog;

export const createError: ErrorFactory<typeof ioErrors> = /* @__PURE__ */ createErrorFactory(ioErrors);
