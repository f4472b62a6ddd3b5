/** The error mechanism: each layer lists its errors in a catalog, and creates them by id from plain-data parameters. */
import { MessageContext } from '../i18n/message-context.ts';
import { type ErrorCode, SpheringError } from './sphering-error.ts';

/** Formats a message in the language of `context`. `values` must be structured-cloneable, to cross a worker boundary. */
export type MessageFormatter<Values = never> = (values: Values, context: MessageContext) => string;

/** Maps each id, which is unique across layers, to the error's code and message. */
export type ErrorCatalog = Record<string, readonly [ErrorCode, MessageFormatter]>;

/**
 * Creates the error with the given `id`. A `caller` in `values` names the public function that was called: it prefixes
 * the library's message, and front ends omit it.
 */
export type ErrorFactory<Catalog extends ErrorCatalog> = <Id extends keyof Catalog & string>(
  id: Id,
  values: Parameters<Catalog[Id][1]>[0] & { caller?: string },
  cause?: unknown,
) => SpheringError;

export function createErrorFactory<Catalog extends ErrorCatalog>(catalog: Catalog): ErrorFactory<Catalog> {
  return (id, values, cause) => {
    const [code, formatMessage] = catalog[id];
    const options = new Set<string>();
    const context = new MessageContext('en', (option, value) => {
      options.add(option);
      return value === undefined ? `\`${option}\`` : `\`${option}: ${JSON.stringify(value)}\``;
    });
    const { caller } = values as { caller?: string };
    const message = (caller ? `${caller}: ` : '') + formatMessage(values as never, context);
    const problem = { id, values, options: [...options] };
    return new SpheringError(code, message, cause === undefined ? { problem } : { cause, problem });
  };
}
