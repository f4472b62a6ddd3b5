import { globSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { cliErrors } from '../../src/cli/errors.ts';
import { createProgram } from '../../src/cli/program.ts';
import { fit } from '../../src/index.ts';
import { libraryCatalogs } from '../../src/report/error-catalogs.ts';
import { matchError } from '../errors.ts';
import { createSandbox } from './sandbox.ts';

const MODEL_JSON = JSON.stringify(fit([{ a: 1 }, { a: 3 }], 'center', { missing: 'mean' }));
const flags = createProgram().commands.flatMap((command) => command.options);
const collectMatches = (files: string[], pattern: RegExp) =>
  new Set(
    globSync(files).flatMap((path) => Array.from(readFileSync(path, 'utf8').matchAll(pattern), ([, name]) => name)),
  );

test('every option that an error or a report suggests has a flag', () => {
  const options = collectMatches(['src/{io,analysis}/**/*.ts', 'src/report/*.ts'], /\bformatOption\('(\w+)'/g);
  expect(options).toContain('ignore');
  expect(options.difference(new Set(flags.map((flag) => flag.attributeName())))).toEqual(new Set());
});

test('every flag in the CLI source and its manual is defined', () => {
  const mentionedFlags = collectMatches(
    ['src/cli/**/*.ts', 'docs/command-line.md'],
    /(?<![\w$-])(--[a-z][a-z\d-]*[a-z\d])(?![\w$-])/g,
  );
  const definedFlags = new Set(['--help', '--version', ...flags.map(({ long }) => long)]);
  expect(mentionedFlags).toContain('--missing');
  expect(mentionedFlags.difference(definedFlags)).toEqual(new Set());
});

test.each([
  ['inspect none.csv', 1, '“none.csv”'],
  ['inspect a.csv --html a.csv', 2, '“a.csv”'],
  ['inspect a.csv --bogus', 2, '“--bogus”'],
  ['compare a.csv --steps 0', 2, '“0”'],
  ['inspect a.csv -l c', 2, '“c”'],
  ['train a.csv -o m.json', 2, '--label'],
  ['compare a.csv --methods zac', 2, '"none"、'],
  ['compare', 2, '<data>'],
])('%s --lang zh prints a Chinese error', (commandLine, status, message) => {
  const result = createSandbox({ 'a.csv': 'a,b\n1,2\n3,5\n' }).runCli(`${commandLine} --lang zh`);
  expect(result).toMatchObject({ status, stderr: expect.stringMatching(/^错误：/) });
  expect(result.stderr).toContain(message);
  expect(result.stderr).not.toMatch(/[a-z]+ [a-z]+ [a-z]+/);
});

test('error ids are unique across catalogs, and formatError has every library catalog', async () => {
  const paths = globSync('src/**/{,*-}errors.ts').filter((path) => !/^src.lab\b/.test(path));
  const modules = await Promise.all(paths.map((path) => import(resolve(path))));
  const catalogs = modules.flatMap((module) => Object.entries(module).filter(([name]) => name.endsWith('Errors')));
  // A catalog may be composed of others, so entries are deduplicated by identity.
  const idsByEntry = new Map(
    catalogs.flatMap(([, catalog]) => Object.entries(catalog).map(([id, entry]) => [entry, id])),
  );
  const definedIds = [...idsByEntry.values()];
  const registeredIds = new Set([...libraryCatalogs, cliErrors].flatMap((catalog) => Object.keys(catalog)));
  expect(definedIds.sort()).toEqual([...registeredIds].sort());
});

test.each([
  ['fti', 'BAD_OPTION', 'unknownCommand', { command: 'fti', suggestions: ['fit'] }],
  ['inspect a.csv --lable y', 'BAD_OPTION', 'unknownFlag', { flag: '--lable', suggestions: ['--label'] }],
  ['inspect a.csv -z', 'BAD_OPTION', 'unknownFlag', { flag: '-z', suggestions: [] }],
  ['apply m.json', 'BAD_OPTION', 'missingArgument', { argument: 'data' }],
  ['lab a b', 'BAD_OPTION', 'excessArguments', { command: 'lab', expectedCount: 0, actual: ['a', 'b'] }],
  ['fit a.csv', 'BAD_OPTION', 'missingFlag', { flag: '--method' }],
  ['fit a.csv -m', 'BAD_OPTION', 'missingFlagValue', { flag: '-m' }],
  ['fit a.csv -m zca --epsilon much', 'BAD_OPTION', 'invalidFlagValue', { flag: '--epsilon', actual: 'much' }],
  ['compare a.csv --methods zca,zac', 'BAD_OPTION', 'invalidFlagValue', { flag: '--methods', actual: 'zac' }],
  ['lab --port 0 -o site', 'BAD_OPTION', 'conflictingFlags', { flags: ['--output', '--port'] }],
  ['fit a.csv -m {', 'BAD_OPTION', 'methodFlagNotJson', {}],
  ['compare a.csv --test-skip 1', 'BAD_OPTION', 'testFileRequired', { option: 'testSkip' }],
  ['inspect none.csv', 'BAD_FILE', 'systemCallFailed', { operation: 'read' }],
  ['inspect .', 'BAD_FILE', 'inputIsDirectory', { path: '.' }],
  ['fit a.csv -m zca -o .', 'BAD_OPTION', 'outputIsDirectory', { path: '.' }],
  ['inspect a.csv --html a.csv', 'BAD_OPTION', 'outputOverwritesInput', {}],
  ['inspect a.csv --json --html -', 'BAD_OPTION', 'duplicateOutputPath', { path: '-', flags: ['--json', '--html'] }],
  ['fit a.csv -m zca -o b.csv', 'BAD_OPTION', 'invalidModelExtension', {}],
  ['apply m.json a.csv -o z.xlsx', 'BAD_OPTION', 'unsupportedOutputExtension', { extension: 'xlsx' }],
  ['apply a.csv m.json', 'BAD_FILE', 'modelFileNotJson', {}],
  ['predict m.json a.csv', 'BAD_FILE', 'modelClassMismatch', { actual: 'Preprocessor', expected: ['Predictor'] }],
  ['apply m.json a.csv --label a', 'BAD_OPTION', 'modelInputExcluded', { column: 'a' }],
  ['apply m.json a.csv --missing median', 'BAD_OPTION', 'imputationUnavailable', { strategy: 'median' }],
  [
    'fit a.csv -m zca -l a --keep a',
    'BAD_OPTION',
    'keptColumnNotNumeric',
    { columns: [{ name: 'a', reason: 'label' }] },
  ],
  ['fit a.csv -m zca -l a --encode a', 'BAD_OPTION', 'encodedColumnExcluded', { column: 'a', flag: '--label' }],
  ['fit a.csv -m zca', 'NON_FINITE', 'missingValueInFile', { line: 3, column: 'b' }],
])('%s throws %s %s', async (commandLine, code, id, values) => {
  const { cwd } = createSandbox({ 'a.csv': 'a,b\n1,2\n3,\n4,5\n', 'm.json': MODEL_JSON });
  const args = commandLine.split(' ').map((word) => (/\.(?:csv|json|xlsx)$/.test(word) ? join(cwd, word) : word));
  await expect(createProgram().parseAsync(args, { from: 'user' })).rejects.toEqual(matchError(code, id, values));
});

const rows = Array.from({ length: 40 }, (_, i) => `${(i * 7) % 11},${i % 2 ? 'p' : 'q'}\n`).join('');

test.skipIf(process.platform === 'win32').each([
  ['inspect a.csv', `a,y\n${rows}"n,a.",p\n`],
  ['inspect a.csv', 'a;b\n1,251;1\n951;5\n'],
  ['inspect a.csv', 'place,a,b\nN,10,1\nS,20,7\nE,35,2\nW,5,9\nToplam,70,19\n'],
  ['fit a.csv -m zca', 'a,b\n181 cm,1\n175,5\n160 cm,2\n'],
  ['fit a.csv -m none --encode day', 'a,day\n1,01/02/2024\n2,03/04/2024\n'],
  ['apply m.json a.csv', `a,y\n${rows}oops,p\n`],
  ['compare b.csv -l y --test a.csv --methods none --steps 5', `a,y\n${rows.replaceAll(',', '.5,')}1,2,3\n4.5,p\n`],
])('each flag that %s suggests resolves the error for %j', (commandLine, text) => {
  const { runShell } = createSandbox({ 'a.csv': text, 'b.csv': `a,y\n${rows}`, 'm.json': MODEL_JSON });
  const { status, stderr } = runShell(`sphering ${commandLine}`);
  const suggestedFlags = stderr.match(/--[a-z-]+ (?:'[^']*'|[\w-]+|[.,])(?=[.,:]\s| or )/g);
  expect([status, suggestedFlags], stderr).toEqual([1, expect.any(Array)]);
  for (const flag of suggestedFlags) expect(runShell(`sphering ${commandLine} ${flag}`).stderr, flag).not.toBe(stderr);
  expect(runShell(`sphering ${commandLine} ${suggestedFlags[0]}`), suggestedFlags[0]).toMatchObject({ status: 0 });
});
