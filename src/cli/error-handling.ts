import { CommanderError } from 'commander';
import { wrapAllocationError } from '../runtime/address-space.ts';
import { SpheringError } from '../utils/sphering-error.ts';
import { cliErrors } from './errors.ts';
import { context, setActiveFile } from './message-context.ts';
import { handleBrokenPipe, logMessage, stdout } from './terminal.ts';

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

function printError(message: string): void {
  logMessage(context.translate('error: ', '错误：') + message);
}

/** Prints `thrown` and returns the exit code. Unexpected errors are rethrown, so that their stack trace is shown. */
export async function reportError(thrown: unknown): Promise<number> {
  const error = wrapAllocationError(thrown);
  // Commander throws after it has printed the help or the version.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_USAGE;
  if (!(error instanceof SpheringError)) throw error;
  const { formatError } = await import('../report/format-error.ts');
  setActiveFile((error.problem?.values as { file?: string } | undefined)?.file);
  printError(formatError(error, context, cliErrors));
  return error.code === 'BAD_OPTION' ? EXIT_USAGE : EXIT_FAILURE;
}

/** Exits with `EXIT_FAILURE` on any standard output error except EPIPE. */
export function installWriteErrorHandlers(): void {
  stdout.on('error', ({ code, errno, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') return handleBrokenPipe();
    // The process must exit before the writer sees the same error, so this cannot await the import of `formatError`.
    const [, formatMessage] = cliErrors.systemCallFailed;
    printError(
      errno === undefined ? message : formatMessage({ operation: 'writeStdout', target: '-', errno }, context),
    );
    process.exit(EXIT_FAILURE);
  });
  // A failed write to standard error must not abort the command.
  process.stderr.on('error', () => {});
}
