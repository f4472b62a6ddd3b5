import { readProcFile } from '../node.ts';

/**
 * V8's revectorization pass fuses pairs of 128-bit operations into 256-bit ones. Its flag is experimental and affects
 * the whole process, workers included, so it is set only on request.
 */
const V8_FLAG = 'experimental-wasm-revectorize';
/** The V8 versions on which the tests confirm that the pass applies to the kernels and gives bit-identical results. */
const TESTED_V8_VERSIONS = ['14.6'];

export const NO_AVX2_REASON = 'The CPU does not support AVX2.';
/** Each of these V8 flags, with this value, prevents revectorization. */
const CONFLICTING_FLAGS = { 'enable-avx2': false, 'enable-avx': false, 'enable-sse4-2': false, 'liftoff-only': true };

/** Returns the value of a boolean V8 flag on Node's command line. As in V8, the last occurrence wins, and `_` equals `-`. */
function getStartupFlag(name: string): boolean | undefined {
  const flag = globalThis.process?.execArgv
    ?.map((argument) => argument.replaceAll('_', '-').replace(/^--?/, ''))
    .findLast((argument) => argument.replace(/^no-?/, '') === name);
  return flag === undefined ? undefined : flag === name;
}

const hasStartupFlag: boolean = getStartupFlag(V8_FLAG) === true;

let isRequested = hasStartupFlag;
let isEnabled = isRequested && !getUnsupportedReason();

/** Returns undefined where the operating system does not list the CPU's features in /proc. */
export function detectAvx2(): boolean | undefined {
  return readProcFile('cpuinfo')
    ?.match(/^flags.*/m)?.[0]
    .split(' ')
    .includes('avx2');
}

function getUnsupportedReason(): string | undefined {
  const { arch, versions } = globalThis.process ?? {};
  const v8Version = versions?.v8?.split('.', 2).join('.');
  // Bun, Deno and workerd also report a V8 version, and ignore `setFlagsFromString`.
  const isNode = (globalThis.navigator?.userAgent ?? 'Node.js').startsWith('Node.js');
  if (!v8Version || !isNode) return '256-bit SIMD can be enabled only in Node.';
  if (arch !== 'x64') return `V8 supports 256-bit SIMD only on x64; the architecture is ${arch}.`;
  if (!TESTED_V8_VERSIONS.includes(v8Version)) return `256-bit SIMD has not been tested on V8 ${v8Version}.`;
  for (const [name, value] of Object.entries(CONFLICTING_FLAGS)) {
    if (getStartupFlag(name) === value) return `Node was started with --${value ? '' : 'no-'}${name}.`;
  }
  // Setting a frozen flag aborts the process.
  if (!hasStartupFlag && getStartupFlag('freeze-flags-after-init'))
    return 'Node was started with --freeze-flags-after-init.';
  return detectAvx2() === false ? NO_AVX2_REASON : undefined;
}

export function requestSimd256(shouldEnable: boolean): void {
  isRequested = shouldEnable;
  if (isEnabled === (isRequested && !getUnsupportedReason())) return;
  if (!hasStartupFlag)
    process.getBuiltinModule('node:v8').setFlagsFromString(`--${isRequested ? '' : 'no-'}${V8_FLAG}`);
  isEnabled = isRequested;
}

export function isSimd256Enabled(): boolean {
  return isEnabled;
}

/** Returns the reason if 256-bit SIMD was requested but is unsupported. */
export function getSimd256FallbackReason(): string | undefined {
  return isRequested ? getUnsupportedReason() : undefined;
}
