import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');

const allowed = {
  'src/linalg/lower-layer.ts': "import '../runtime/compute.ts';",
  'src/io/csv/same-layer.ts': "import '../cells.ts';",
  'src/cli/lowest-layer.ts': "import '../i18n/format.ts';",
  'src/model-selection/hyphenated-layer.ts': "import '../metrics/scores.ts';",
  'src/lab/compute/speed.ts': "import '../../reference/index.ts';",
  'test/runtime/any-layer.ts': "import '../../src/reference/index.ts';",
  'test/awaited.ts': 'await fc.assert(property);',
};

const rejected = {
  'src/utils/higher-layer.ts': "import '../runtime/compute.ts';",
  'src/runtime/re-export.ts': "export * from '../linalg/matrix.ts';",
  'src/nn/sibling-layer.ts': "export type { Step } from '../preprocessing/steps.ts';",
  'src/io/csv/nested.ts': "import '../../analysis/index.ts';",
  'src/metrics/hyphenated-layer.ts': "import '../model-selection/index.ts';",
  'src/analysis/dynamic.ts': "await import('../charts/index.ts');",
  'src/lab/other-frontend.ts': "import '../cli/output.ts';",
  'src/lab/reference.ts': "import '../reference/index.ts';",
  'src/linalg/reference.ts': "import '../reference/index.ts';",
  'src/unknown-layer/no-imports.ts': 'export const value = 1;',
  'src/linalg/cycle-a.ts': "import type { B } from './cycle-b.ts';\nexport type A = B[];",
  'src/linalg/cycle-b.ts': "import type { A } from './cycle-a.ts';\nexport type B = { a: A };",
  'test/unawaited.ts': 'fc.assert(property);',
  'test/nested.ts': 'await run(() => { fc.assert(property); });',
  'test/sampled.ts': 'export const values = fc.sample(numbers);',
};

test('the linter reports exactly the layer violations, import cycles and unawaited properties', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'sphering-layers-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const name of ['biome.json', 'lint']) cpSync(name, join(cwd, name), { recursive: true });
  for (const [path, source] of Object.entries({ ...allowed, ...rejected })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), source);
  }
  const flags = ['lint', '--vcs-enabled=false', '--reporter=json', '--max-diagnostics=none'];
  const { diagnostics } = JSON.parse(spawnSync(process.execPath, [biome, ...flags], { cwd, encoding: 'utf8' }).stdout);
  const flagged = diagnostics
    .filter(({ category }) => /^plugin$|noImportCycles/.test(category))
    .map(({ location }) => location.path);
  expect(flagged.map((path) => path.replaceAll('\\', '/')).sort()).toEqual(Object.keys(rejected).sort());
});
