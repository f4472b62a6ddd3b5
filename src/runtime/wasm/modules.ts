/** Compiles the embedded binaries, each on first use, or in workerd on import. */
import { createError } from '../errors.ts';
import { isReproducible } from '../settings.ts';
import { getBinary } from './binaries.ts';
import type { BuildVariant } from './binary-text.ts';
import { isSimd256Enabled } from './simd256.ts';

/** A binary variant, with a suffix if it uses 256-bit SIMD tiles. */
export type Build = `${BuildVariant}${'' | '-wide'}`;

/** The compiled module that a parent sends to a worker. It is structured-cloneable. */
export interface CompiledBuild {
  build: Build;
  module: WebAssembly.Module;
}

export const IS_WORKERD: boolean = globalThis.navigator?.userAgent === 'Cloudflare-Workers';

const moduleCache = new Map<string, WebAssembly.Module>();
let supportsFma: boolean | undefined;
let inheritedBuild: Build | undefined;

export function selectBuild(reproducible?: boolean): Build {
  if (!globalThis.WebAssembly) throw createError('webAssemblyDisabled', {});
  const simd256 = inheritedBuild?.endsWith('wide') ?? isSimd256Enabled();
  if (isReproducible(reproducible)) return simd256 ? 'noFma-wide' : 'noFma';
  if (inheritedBuild) return inheritedBuild;
  supportsFma ??= WebAssembly.validate(getBinary('fma'));
  if (!supportsFma) return selectBuild(true);
  return simd256 ? 'fma-wide' : 'fma';
}

export function getModule(build: Build, sharedMemory: boolean): WebAssembly.Module {
  const key = `${build} ${sharedMemory}`;
  let module = moduleCache.get(key);
  if (!module) {
    const [variant, simd256] = build.split('-') as [BuildVariant, string?];
    try {
      module = new WebAssembly.Module(getBinary(variant, { wide: !!simd256, sharedMemory }));
    } catch (cause) {
      throw createError(IS_WORKERD ? 'compiledOutsideStartup' : 'noWebAssembly', {}, cause);
    }
    moduleCache.set(key, module);
  }
  return module;
}

/** Returns the build that this thread would use, compiled for sending to a worker. */
export function getCompiledBuild(reproducible?: boolean): CompiledBuild {
  const build = selectBuild(reproducible);
  return { build, module: getModule(build, false) };
}

/** Makes a worker use its parent's `build` and `module`. Worker bundles do not embed the binaries. */
export function setCompiledBuild({ build, module }: CompiledBuild): void {
  moduleCache.set(`${build} false`, module);
  inheritedBuild = build;
}

// workerd forbids compilation in a request handler, and a saved model may require either build.
if (IS_WORKERD) {
  try {
    for (const reproducible of [false, true]) getCompiledBuild(reproducible);
  } catch {
    // The first computation throws the error again.
  }
}
