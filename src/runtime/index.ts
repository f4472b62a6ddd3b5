export { describeEngine, type EngineDescription } from './describe.ts';
export { configure, type Settings } from './settings.ts';
