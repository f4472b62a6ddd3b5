/** Reading and writing of serialized models. */
import { constants } from 'node:buffer';
import { escapeControlCharacters } from '../i18n/format.ts';
import { SpheringError } from '../utils/sphering-error.ts';
import { createError } from './errors.ts';
import { getExtension, isOtherFormatExtension } from './file-extensions.ts';
import { openFile } from './input.ts';
import { context } from './message-context.ts';
import { validateOutputPath, writeOutput } from './output.ts';

/** The command that accepts each model class, suggested when a model is passed to a different command. */
const COMMAND_BY_MODEL_CLASS = new Map([
  ['Preprocessor', 'sphering apply'],
  ['Predictor', 'sphering predict'],
  ['Mlp', 'sphering export'],
]);

async function readJson(path: string): Promise<{ name: string; saved: { format?: unknown } }> {
  const { name, size, slice } = await openFile(path);
  const readTextPrefix = async (end: number): Promise<string> =>
    new TextDecoder().decode(await slice(0, end).arrayBuffer());
  if (!(await readTextPrefix(64)).trimStart().startsWith('{')) throw createError('modelFileNotJson', { file: name });
  if (size > constants.MAX_STRING_LENGTH) throw createError('modelFileTooLarge', { file: name });
  const text = await readTextPrefix(size);
  try {
    return { name, saved: JSON.parse(text) };
  } catch (error) {
    throw createError('modelFileMalformed', { file: name }, error);
  }
}

/** Deserializes the model at `path`. `modelClasses` maps each accepted class name to its class. */
export async function readModel<Model>(
  path: string,
  modelClasses: Record<string, { fromJSON(saved: never): Model }>,
): Promise<Model> {
  const { name, saved } = await readJson(path);
  const className = String(saved.format).replace('sphering.', '');
  if (!Object.hasOwn(modelClasses, className)) {
    const expected = Object.keys(modelClasses);
    const command = COMMAND_BY_MODEL_CLASS.get(className);
    throw command
      ? createError('modelClassMismatch', { file: name, expected, actual: className, command })
      : createError('modelFileUnrecognized', { file: name, expected });
  }
  try {
    return modelClasses[className].fromJSON(saved as never);
  } catch (error) {
    if (!(error instanceof SpheringError)) throw error;
    const { formatError } = await import('../report/format-error.ts');
    throw createError('modelDeserializationFailed', { file: name, detail: formatError(error, context) }, error);
  }
}

/** Throws if `path` is not writable, is one of `inputPaths`, or has a data file extension. */
export async function validateModelOutputPath(
  path: string | undefined,
  inputPaths: (string | undefined)[],
): Promise<void> {
  await validateOutputPath(path, inputPaths);
  const extension = getExtension(path ?? '');
  if (path !== undefined && (extension === 'gz' || isOtherFormatExtension(extension, 'json'))) {
    throw createError('invalidModelExtension', { path });
  }
}

export function writeModel(path: string | undefined, model: object): Promise<void> {
  // Skipping printable ASCII is many times faster on base64 than matching Unicode properties.
  return writeOutput(path, `${JSON.stringify(model).replace(/[^ -~]+/g, escapeControlCharacters)}\n`);
}
