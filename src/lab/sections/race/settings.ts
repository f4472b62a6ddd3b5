import { createEnumValidator } from '../../../utils/validation.ts';
import { createIntegerField, createIntegerRangeValidator, createListField } from '../../fields.ts';
import { pixelsFields } from '../pixels/settings.ts';

const { choices: methods } = pixelsFields.method;

export const raceFields = {
  lanes: createListField<(typeof methods)[number]>(
    ['none', 'standardize', 'pca-whiten', 'zca'],
    createEnumValidator(methods),
    1,
    6,
  ),
  layers: createListField([32, 16], createIntegerRangeValidator(1, 512), 1, 8),
  step: createIntegerField(0, 0, 20_000),
};
