import type { Step } from './methods/registry.ts';

/** Subtracts one mean and divides by one standard deviation, both over all pixels. */
export const GLOBAL_STANDARDIZATION: Step = { method: 'standardize', channels: 1 };

/** Global contrast normalization, then regularized ZCA (Coates, Lee and Ng, 2011). The first step sets the units of ε. */
export const IMAGE_WHITENING: Step[] = ['row-standardize', { method: 'zca', epsilon: 0.1 }];
