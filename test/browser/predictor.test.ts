import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { train } from '../../src/analysis/index.ts';
import { launchChromium, openPage, STRICT_CSP, startServer } from './harness.ts';

const PROGRAM = `
  import { Predictor } from './src/index.ts';
  globalThis.predictFromJson = (json, rows) => {
    const model = Predictor.fromJSON(json);
    return [model.predict(rows), [...model.probabilities(rows).data], model.unseenCategories(rows)];
  };`;

test("a model gives Node's bits from its JSON alone, under a strict CSP and in another time zone", async () => {
  const trips = Array.from({ length: 120 }, (_, i) => ({
    km: i % 11 ? (i * 7.3) % 20 : null,
    zone: `z${i % 5}`,
    start: new Date(Date.UTC(2024, 0, 1, 7 * i)).toISOString(),
    late: (7 * i) % 24 > 15 ? 'yes' : 'no',
  }));
  const model = await train(trips, { label: 'late', methods: ['quantile', 'bins'], steps: 40, reproducible: true });
  const rows = [...trips.slice(0, 9), { ...trips[9], zone: 'new' }];

  const { outputFiles } = await build({ stdin: { contents: PROGRAM, resolveDir: '.' }, bundle: true, write: false });
  const pages = { '/': '<!doctype html><script src="/main.js"></script>', '/main.js': outputFiles[0].text };
  const site = await startServer({ pages, headers: { 'content-security-policy': STRICT_CSP } });
  const browser = await launchChromium();
  onTestFinished(async () => {
    await browser.close();
    await site.close();
  });
  const { page, errors } = await openPage(browser, site.origin, { timezoneId: 'Asia/Kathmandu' });
  expect(
    await page.evaluate(([json, records]) => globalThis.predictFromJson(json, records), [JSON.stringify(model), rows]),
  ).toEqual([model.predict(rows), [...model.probabilities(rows).data], [{ column: 'zone', rows: 1 }]]);
  expect(errors).toEqual([]);
});
