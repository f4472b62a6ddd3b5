#!/usr/bin/env node
import { installWriteErrorHandlers, reportError } from './error-handling.ts';
import { createProgram } from './program.ts';

installWriteErrorHandlers();
try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = await reportError(error);
}
