import { expect } from 'vitest';

/** Matches a `SpheringError` by its `code`, and optionally by its problem's `id` and a subset of its `values`. */
export function matchError(code: string, id?: string, values: object = {}) {
  const problem = id && { problem: expect.objectContaining({ id, values: expect.objectContaining(values) }) };
  return expect.objectContaining({ name: 'SpheringError', code, ...problem });
}
