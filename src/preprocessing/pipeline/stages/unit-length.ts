import type { StageHandler, StepFields } from './stage-handler.ts';

/** Divides each row by its Euclidean norm. Not invertible, because the norms are discarded. */
export interface UnitLengthStage extends StepFields {
  kind: 'unit-length';
}

export const unitLengthHandler: StageHandler<UnitLengthStage> = {
  compileForward: () => [{ kind: 'normalize' }],
};
