/** A missing-value code that names no column must not delete a class, so it applies only to a continuous label. */
import { MISSING_CODE } from '../data/data-frame.ts';
import { isPlainNumber, MAX_NUMERIC_CATEGORY_COUNT } from './cells.ts';
import { MissingCodes } from './missing-codes.ts';
import type { ColumnRequest, RecordBatchReader } from './record-batch-reader.ts';

/**
 * Returns the missing-value codes of the label column of `request`, which has only the codes named for that column.
 * Adds a warning to `reader` if one of `sharedCodes` is a class. A one-shot stream is judged by the column's kind.
 */
export async function resolveLabelCodes(
  reader: RecordBatchReader,
  request: ColumnRequest,
  sharedCodes: readonly string[],
  isRereadable: boolean,
): Promise<MissingCodes> {
  const { missingCodes, schema } = request;
  if (sharedCodes.length === 0) return missingCodes;
  const allCodes = missingCodes.addCodes(sharedCodes);
  const isNumeric = schema.kind === 'number';
  if (!isRereadable) return isNumeric ? allCodes : missingCodes;

  const [classCodes, numericClasses] = [new Set<string>(), new Set<string>()];
  let labelCount = 0;
  // Infinity may be one of the codes, and is never a class.
  const scanCodes = isNumeric ? missingCodes.addCodes(sharedCodes.filter((code) => /inf|∞/i.test(code))) : missingCodes;
  const scanRequest = { ...request, missingCodes: scanCodes, comparesByValue: true, isUnitOptional: true };
  const candidateCodes = new MissingCodes(sharedCodes);
  for await (const batch of reader.readBatches({ numbers: [], categories: [scanRequest], text: [] })) {
    const [{ codes, categories }] = batch.categories;
    for (const code of new Set(codes)) {
      if (code === MISSING_CODE) continue;
      const label = categories[code];
      if (candidateCodes.has(label)) classCodes.add(label);
      else if (isNumeric && isPlainNumber(label)) {
        if (!Number.isInteger(+label) || numericClasses.add(label).size > MAX_NUMERIC_CATEGORY_COUNT) return allCodes;
      }
    }
    labelCount += codes.length;
  }
  // Integers that rarely repeat are the values of a regression target in a short file.
  if (2 * numericClasses.size > labelCount) return allCodes;
  if (classCodes.size > 0)
    reader.warnings.push({ id: 'missingCodeIsClass', values: { column: schema.name, codes: [...classCodes] } });
  return scanCodes;
}
