/** Trains and scores one model with any build, and prints the result as JSON. Run by ../tables.ts. */
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { scorePredictions } from '../../src/metrics/scores.ts';

const [packageDirectory, trainPath, testPath, label, options] = process.argv.slice(2);
const importBuild = (name: string): Promise<unknown> =>
  import(pathToFileURL(`${packageDirectory}/dist/${name}.js`).href);
const { train } = (await importBuild('analysis')) as typeof import('../../src/analysis/index.ts');
const { loadTyped, openTable } = (await importBuild('io')) as typeof import('../../src/io/index.ts');

const startTime = performance.now();
const model = await train(await openTable(readFileSync(trainPath), { label }), {
  balanced: true,
  ...JSON.parse(options),
});
const durationMs = performance.now() - startTime;

// Earlier builds have no `evaluate`.
const { rows, labels } = await loadTyped(await openTable(readFileSync(testPath), { label }), { columns: model.forms });
const { task, report } = model;
const classes = model.classes.map(String);
const [yTrue, yPred] = [labels?.values ?? [], model.predict(rows)].map((values) =>
  Float64Array.from(values as unknown[], (value) =>
    task === 'regression' ? Number(value) : classes.indexOf(String(value)),
  ),
);
const { score } = scorePredictions(report.plan.metric, yTrue, yPred, 1);
console.log(JSON.stringify({ score, durationMs, task, methods: report.chosen.map(({ name }) => name) }));
