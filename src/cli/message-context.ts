/** The CLI's message context: uses the language of --lang and formats options as flags. */
import { parseArgs } from 'node:util';
import type { Command, Option } from 'commander';
import { type FrontendOptionFormatter, MessageContext } from '../i18n/message-context.ts';
import { escapeListItem } from './list-syntax.ts';
import { quoteShellWord } from './shell.ts';

/** Maps each option to the flag that sets it for the `--test` file. */
const TEST_FILE_OPTIONS = new Map([
  ['sheet', 'testSheet'],
  ['skip', 'testSkip'],
  ['skipLines', 'testSkipLines'],
]);

let activeCommand: Command | undefined;
let isTestFileActive = false;

/** Subsequent messages format options as flags of `command`, and omit hints about flags that it does not define. */
export function setActiveCommand(command: Command): void {
  activeCommand = command;
}

/** Sets the file that subsequent messages refer to. For the `--test` file, they name the flags in `TEST_FILE_OPTIONS`. */
export function setActiveFile(file: unknown): void {
  isTestFileActive = file !== undefined && file === activeCommand?.opts().test;
}

function formatFlagWithValue({ long, flags }: Option, value: string): string {
  return `${long} ${quoteShellWord(/<(?:columns|codes)>/.test(flags) ? escapeListItem(value) : value)}`;
}

const formatOptionAsFlag: FrontendOptionFormatter = (option, value) => {
  // A saved model fixes its input columns and their types, so --ignore and --text cannot resolve the error.
  const hasModel = activeCommand?.registeredArguments[0]?.name() === 'model';
  if (hasModel && value !== undefined && (option === 'ignore' || option === 'text')) return undefined;
  const name = (isTestFileActive && TEST_FILE_OPTIONS.get(option)) || option;
  const matchingFlags = activeCommand?.options.filter((flag) => flag.attributeName() === name) ?? [];
  if (typeof value === 'boolean') return matchingFlags.find((flag) => flag.negate !== value)?.long;
  const valueFlag = matchingFlags.find((flag) => flag.required);
  if (!valueFlag) return matchingFlags.map(({ long }) => long).join(context.translate(' or ', ' 或 ')) || undefined;
  return value === undefined ? valueFlag.long : formatFlagWithValue(valueFlag, String(value));
};

// --lang is parsed before commander runs, because help and usage errors are localized too.
const { lang } = parseArgs({ options: { lang: { type: 'string' } }, strict: false }).values;

export const context: MessageContext = new MessageContext(lang === 'zh' ? 'zh' : 'en', formatOptionAsFlag);
