/** Times one call of `fit` or `transform` on records. Usage: records.ts PACKAGE_DIRECTORY JSONL_PATH ROW_COUNT OPERATION. */
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const [packageDirectory, path, rowCount, operation] = process.argv.slice(2);
const { fit }: typeof import('sphering') = await import(pathToFileURL(join(packageDirectory, 'dist/index.js')).href);

const records: object[] = [];
for await (const line of createInterface(createReadStream(path))) {
  if (records.push(JSON.parse(line)) >= Number(rowCount)) break;
}
const columns = Object.keys(records[0]).filter((name) => name !== 'label');
const fitRecords = (): ReturnType<typeof fit> => fit(records, 'standardize', { columns, missing: 'mean' });
const model = operation === 'transform' ? fitRecords() : undefined;
const startTime = performance.now();
if (model) model.transform(records);
else fitRecords();
console.log(performance.now() - startTime);
