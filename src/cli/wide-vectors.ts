/** The command owns its process, so it may set the V8 flag for 256-bit SIMD, which the library sets only on request. */
import { configure } from '../runtime/settings.ts';

/** Smaller inputs finish before V8 has optimized the kernels. */
const MIN_INPUT_BYTES = 2 ** 20;
/** V8 aborts if a flag is set after it has frozen its flags. A revectorization flag is the user's own choice. */
const CONFLICTING_NODE_FLAG = /^--?freeze.flags|wasm.revectorize$/;

let isAutomatic = false;

/** Applies `--wide` or `--no-wide`. If `isRequested` is undefined, `enableWideVectorsForInput` decides. */
export function setWideVectors(isRequested: boolean | undefined): void {
  isAutomatic = isRequested === undefined && !process.execArgv.some((flag) => CONFLICTING_NODE_FLAG.test(flag));
  if (isRequested !== undefined) configure({ wideVectors: isRequested });
}

/** Enables 256-bit SIMD where it is supported, unless a flag decided or the input of `byteLength` is too small to gain. */
export function enableWideVectorsForInput(byteLength: number): void {
  if (isAutomatic && byteLength >= MIN_INPUT_BYTES) configure({ wideVectors: true });
}
