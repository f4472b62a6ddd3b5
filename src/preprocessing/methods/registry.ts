/** The registry of methods, simplest first. Types, messages and the CLI's `--method` values derive from it. */
import { bins } from './bins.ts';
import { center } from './center.ts';
import { cholesky } from './cholesky.ts';
import { clip } from './clip.ts';
import { ica } from './ica.ts';
import { maxAbs } from './max-abs.ts';
import type { CommonOptions, MethodDefinition } from './method.ts';
import { minMax } from './min-max.ts';
import { none } from './none.ts';
import { normalize } from './normalize.ts';
import { pca } from './pca.ts';
import { pcaCor } from './pca-cor.ts';
import { pcaWhiten } from './pca-whiten.ts';
import { quantile } from './quantile.ts';
import { robust } from './robust.ts';
import { rowStandardize } from './row-standardize.ts';
import { standardize } from './standardize.ts';
import { yeoJohnson } from './yeo-johnson.ts';
import { zca } from './zca.ts';
import { zcaCor } from './zca-cor.ts';

export const methodDefinitions = {
  none,
  center,
  'max-abs': maxAbs,
  'min-max': minMax,
  robust,
  standardize,
  pca,
  'pca-whiten': pcaWhiten,
  zca,
  'pca-cor': pcaCor,
  'zca-cor': zcaCor,
  cholesky,
  quantile,
  'yeo-johnson': yeoJohnson,
  bins,
  normalize,
  clip,
  'row-standardize': rowStandardize,
  ica,
};

export type Method = keyof typeof methodDefinitions;

/** Function parameters are contravariant, so inferring one from a union of functions yields an intersection. */
type OptionsConsumer<Definition> =
  Definition extends MethodDefinition<infer Options> ? (options: Options) => void : never;
type MethodSpecificOptions =
  OptionsConsumer<(typeof methodDefinitions)[Method]> extends (options: infer All) => void ? All : never;

/** The options of all methods. Passing one that the step's method does not support is an error. */
export type StepOptions = CommonOptions & MethodSpecificOptions;
export type FullStep = { method: Method } & StepOptions;
export type Step = Method | FullStep;
