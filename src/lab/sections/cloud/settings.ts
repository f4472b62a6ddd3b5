import { createChoiceField, createRangeField } from '../../fields.ts';

export const cloudFields = {
  stage: createChoiceField('none', [
    'none',
    'center',
    'max-abs',
    'standardize',
    'pca',
    'keep-one',
    'pca-whiten',
    'zca',
  ]),
  length: createRangeField(1.2, 0.15, 1.5, 0.05),
  width: createRangeField(0.3, 0.15, 1.5, 0.05),
  tilt: createRangeField(30, -180, 180, 1),
  offsetX: createRangeField(0.9, -1.5, 1.5, 0.1),
  offsetY: createRangeField(0.6, -1.5, 1.5, 0.1),
};
