/** Compiles assembly/ into the embedded binaries, the type of their exports, and the values of each constants.ts. */
import { createHash } from 'node:crypto';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { transform } from 'esbuild';
import { encodeBinaries } from './embed.ts';

interface CompilerOutput {
  binary: Buffer;
  declarations: string;
}

const SOURCE_PATHS = globSync('assembly/**/*.ts').sort();

async function compileKernels(target: string, entry = 'assembly/index.ts'): Promise<CompilerOutput> {
  const { default: asc } = await import('assemblyscript/asc');
  const files = new Map<string, string | Uint8Array>();
  // --debug preserves function names for a profiler.
  const debugFlags = process.env.SPHERING_PROFILE ? ['--debug'] : [];
  const { error } = await asc.main(
    [entry, '--target', target, '--outFile', 'out.wasm', '--bindings', 'raw', ...debugFlags],
    {
      stderr: process.stderr,
      writeFile: (name, contents) => void files.set(name, contents),
    },
  );
  if (error) throw error;
  return { binary: Buffer.from(files.get('out.wasm') as Uint8Array), declarations: files.get('out.d.ts') as string };
}

function findOffsetAfter(binary: Buffer, signature: Buffer): number {
  const offset = binary.indexOf(signature);
  if (offset < 0 || offset !== binary.lastIndexOf(signature)) {
    throw new Error(`Expected exactly one occurrence of ${signature.toHex()} in the binary.`);
  }
  return offset + signature.length;
}

/** Returns the offsets of the bytes that are patched at load time. */
function findPatchOffsets({ binary }: CompilerOutput): { memoryFlags: number; vectorBits: number } {
  return {
    // The flags of the imported memory's limits, which declare whether it is shared.
    memoryFlags: findOffsetAfter(binary, Buffer.from('\x03env\x06memory\x02')),
    // The high byte of the only mutable i32 global whose initial value is 128.
    vectorBits: findOffsetAfter(binary, Buffer.from([0x7f, 0x01, 0x41, 0x80])),
  };
}

/** Evaluates the constants.ts at `path`, and returns its exports as erasable TypeScript, with enums as objects. */
async function generateConstants(path: string): Promise<string> {
  const { code } = await transform(readFileSync(path, 'utf8'), { loader: 'ts' });
  const constants = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const omitReverseMapping = (_: string, value: unknown): unknown => (typeof value === 'string' ? undefined : value);
  return Object.entries(constants)
    .map(([name, value]) => `export const ${name} = ${JSON.stringify(value, omitReverseMapping)} as const;\n`)
    .join('');
}

function hashInputs(): string {
  const hash = createHash('sha256').update(process.env.SPHERING_PROFILE ?? '');
  const buildPaths = ['asconfig.json', 'scripts/kernels.ts', 'scripts/embed.ts', 'src/runtime/wasm/binary-text.ts'];
  for (const path of [...SOURCE_PATHS, ...buildPaths]) hash.update(readFileSync(path));
  return hash.digest('hex');
}

export async function generateKernels(outputDirectory: string): Promise<void> {
  const binariesPath = join(outputDirectory, 'binaries.ts');
  const header = `// Compiled from assembly/ ${hashInputs()}\n`;
  if (existsSync(binariesPath) && readFileSync(binariesPath, 'utf8').startsWith(header)) return;

  const noFma = await compileKernels('noFma');
  const fma = await compileKernels('fma');
  const csv = await compileKernels('noFma', 'assembly/csv/index.ts');
  const binaries = {
    patchOffsets: { noFma: findPatchOffsets(noFma), fma: findPatchOffsets(fma) },
    ...encodeBinaries({ noFma: noFma.binary, fma: fma.binary }),
  };
  const constants = await Promise.all(
    SOURCE_PATHS.filter((path) => basename(path) === 'constants.ts').map(generateConstants),
  );
  writeFileSync(join(outputDirectory, 'constants.ts'), constants.join(''));
  writeFileSync(
    join(outputDirectory, 'kernels.ts'),
    `${noFma.declarations}export type Kernels = Awaited<ReturnType<typeof instantiate>>;\n`,
  );
  writeFileSync(
    join(outputDirectory, 'csv-kernels.ts'),
    `${csv.declarations}export type CsvKernels = Awaited<ReturnType<typeof instantiate>>;
export const binary: string = '${csv.binary.toBase64()}';\n`,
  );
  writeFileSync(binariesPath, `${header}export default ${JSON.stringify(binaries)};\n`);
}
