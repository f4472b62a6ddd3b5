import { booleanValidator } from '../../utils/validation.ts';
import { fitPrincipalComponents } from '../statistics/whitening/principal-components.ts';
import type { MethodDefinition } from './method.ts';
import { type ComponentsOption, createComponentsSchema, createDdofSchema, type DdofOption } from './shared-options.ts';

export interface PcaOptions extends ComponentsOption, DdofOption {
  /** If false, `pca` does not subtract the mean, as in a truncated SVD. This preserves dot products. */
  center?: boolean;
}

/** The coordinates along the principal axes. */
export const pca: MethodDefinition<PcaOptions> = {
  family: 'basis',
  createSchema: () => ({ ...createComponentsSchema(), ...createDdofSchema(), center: booleanValidator }),
  fit: (step, statistics, rows) =>
    fitPrincipalComponents(step, statistics, rows, { uncentered: step.center === false }),
};
