/** The category of an error. Codes are stable across releases; messages are not. */
export type ErrorCode =
  | 'BAD_SHAPE'
  | 'BAD_OPTION'
  | 'BAD_VALUE'
  | 'NON_FINITE'
  | 'NOT_SYMMETRIC'
  | 'NOT_POSITIVE_DEFINITE'
  | 'SINGULAR'
  | 'NO_CONVERGENCE'
  | 'RANK_TOO_LOW'
  | 'NEEDS_ROWS'
  | 'DIVERGED'
  | 'TOO_LARGE'
  | 'TOO_LITTLE_DATA'
  | 'NO_FEATURES'
  | 'BAD_FILE'
  | 'NEWER_FORMAT'
  | 'ENGINE_FAILED';

/** The cause of an error as plain data, from which a front end formats the message in its own language. */
export interface Problem {
  /** The key of the error's catalog entry. */
  id: string;
  /** The parameters of the message. */
  values: object;
  /** The options that the message suggests as a fix. */
  options: string[];
}

/** The only error class that the package throws. Its message names the cause, the location and the fix. */
export class SpheringError extends Error {
  override readonly name = 'SpheringError';
  readonly code: ErrorCode;
  readonly problem?: Problem;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown; problem?: Problem }) {
    super(message, options);
    this.code = code;
    this.problem = options?.problem;
  }
}
