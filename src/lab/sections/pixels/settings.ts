import { createChoiceField } from '../../fields.ts';

export const pixelsFields = {
  method: createChoiceField('zca', ['none', 'center', 'standardize', 'pca', 'pca-whiten', 'zca']),
};
