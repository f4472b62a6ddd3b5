/** Runs the kernels of assembly/csv on the memory of a workspace. */
import { MAX_DECIMAL_EXPONENT, TEXT_PADDING_BYTES } from '../../generated/constants.ts';
import { binary, type CsvKernels } from '../../generated/csv-kernels.ts';
import { compute } from '../../runtime/compute.ts';
import { IS_WORKERD } from '../../runtime/wasm/modules.ts';
import type { Pointer, Workspace } from '../../runtime/workspace.ts';
import { formatCanonical } from '../cells.ts';

/** A sign alone, or a signed number, currency amount or percentage. Spreadsheets do not evaluate these as formulas. */
const SIGNED_NUMBER_PATTERN = /^[-+](?:\p{Sc}?[\d.][\d.,]*(?:e[-+]?\d+)?(?: ?[%\p{Sc}])?)?$/iu;

const decoder = /* @__PURE__ */ new TextDecoder('utf-8', { ignoreBOM: true });
const kernelsByWorkspace = new WeakMap<Workspace, CsvKernels>();
let compiledModule: WebAssembly.Module | undefined;
let powersOfTen: Float64Array | undefined;

/** Returns each power of ten as its nearest double and the rounding error, computed in 400-bit fixed point. */
function computePowersOfTen(): Float64Array {
  const scale = 1n << 400n;
  const table = new Float64Array(2 * (2 * MAX_DECIMAL_EXPONENT + 1));
  for (let k = 0; 2 * k < table.length; k++) {
    const power = (scale * 10n ** BigInt(k)) / 10n ** BigInt(MAX_DECIMAL_EXPONENT);
    table[2 * k] = Number(power) / Number(scale);
    table[2 * k + 1] = Number(power - BigInt(Number(power))) / Number(scale);
  }
  return table;
}

function getCsvModule(): WebAssembly.Module {
  compiledModule ??= new WebAssembly.Module(Uint8Array.fromBase64(binary));
  return compiledModule;
}

function instantiateKernels({ memory }: Workspace): CsvKernels {
  const host = {
    writeNumber(value: number, output: Pointer): Pointer {
      const bytes = new Uint8Array(memory.buffer, output);
      const text = formatCanonical(value);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      return output + text.length;
    },
    isFormula(start: Pointer, end: Pointer): boolean {
      const text = decoder.decode(new Uint8Array(memory.buffer, start, end - start));
      return /^\s*[-+=@]|^[\t\r]/.test(text) && !SIGNED_NUMBER_PATTERN.test(text);
    },
  };
  return new WebAssembly.Instance(getCsvModule(), { env: { memory }, host }).exports as unknown as CsvKernels;
}

/** Like `compute`. The workspace is single-threaded, so its memory is not shared. */
export function runCsvKernels<Result>(callback: (kernels: CsvKernels, workspace: Workspace) => Result): Result {
  return compute({ flops: 0 }, (workspace) => {
    const kernels = kernelsByWorkspace.get(workspace) ?? instantiateKernels(workspace);
    kernelsByWorkspace.set(workspace, kernels);
    powersOfTen ??= computePowersOfTen();
    kernels.setPowersOfTen(workspace.copyIn(powersOfTen));
    return callback(kernels, workspace);
  });
}

/** Allocates `byteCount` uninitialized bytes, and the padding that the kernels require. */
export function allocateBytes(workspace: Workspace, byteCount: number): Pointer {
  return workspace.alloc((byteCount + TEXT_PADDING_BYTES) / 8);
}

/** Allocates a copy of `bytes`, followed by zero padding. */
export function copyInBytes(workspace: Workspace, bytes: Uint8Array): Pointer {
  const start = allocateBytes(workspace, bytes.length);
  new Uint8Array(workspace.memory.buffer, start, bytes.length + TEXT_PADDING_BYTES).fill(0, bytes.length).set(bytes);
  return start;
}

// workerd forbids compilation in a request handler.
if (IS_WORKERD) {
  try {
    getCsvModule();
  } catch {
    // `compute` reports the cause on first use.
  }
}
