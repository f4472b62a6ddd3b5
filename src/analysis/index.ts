export { type CompareOptions, compare } from './compare.ts';
export type * from './comparison.ts';
export type * from './description.ts';
export type { Arrays, Data } from './input.ts';
export { type InspectOptions, inspect } from './inspect.ts';
export type * from './inspection.ts';
