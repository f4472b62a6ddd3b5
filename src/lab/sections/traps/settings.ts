import { createChoiceField } from '../../fields.ts';

export const trapsFields = { trap: createChoiceField('tiny-divisor', ['tiny-divisor', 'leak', 'wrong-end']) };
