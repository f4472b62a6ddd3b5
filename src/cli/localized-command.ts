/** Localizes the text that commander generates: help headings and usage errors. */
import { Command, type ErrorOptions, type HelpConfiguration, type ParseOptionsResult } from 'commander';
import type { LocalizedText } from '../i18n/localizer.ts';
import { createError } from './errors.ts';
import { context } from './message-context.ts';
import { getDisplayWidth, wrapLines } from './render/line-wrapping.ts';

const { translate } = context;

export const OPTIONS_HEADING = translate('Options:', '选项：');

/** Commander hard-codes these two headings, and `styleTitle` is its only hook for them. */
const FIXED_HEADINGS: Record<string, string> = {
  'Usage:': translate('Usage:', '用法：'),
  'Arguments:': translate('Arguments:', '参数：'),
};

function formatArguments({ registeredArguments }: Command): string[] {
  return registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '');
    return argument.required ? `<${name}>` : `[${name}]`;
  });
}

export const HELP_CONFIGURATION: HelpConfiguration = {
  styleTitle: (heading) => FIXED_HEADINGS[heading] ?? heading,
  commandUsage: (command) => {
    const options = translate('[options]', '[选项]');
    if (!command.parent) return `${command.name()} ${options} ${translate('[command]', '[命令]')}`;
    const names = [command.name(), ...command.aliases()].join('|');
    return [command.parent.name(), names, options, ...formatArguments(command)].join(' ');
  },
  subcommandTerm: (command) => [command.name(), ...formatArguments(command)].join(' '),
  // Descriptions include their choices and defaults, which commander would append in English.
  optionDescription: ({ description }) => description,
  displayWidth: getDisplayWidth,
  boxWrap: (text, width) => wrapLines(text, width).join('\n'),
};

/** Formats the examples section of a command's help. */
export function formatExamples(...examples: [description: LocalizedText, commandLine: string][]): string {
  const entries = examples.map(([description, commandLine]) => `  # ${translate(...description)}\n  ${commandLine}`);
  return `\n${translate('Examples:', '示例：')}\n${entries.join('\n\n')}`;
}

/** Commander exposes its spelling suggestions only on a second line of `message`. Returns the `names` on that line. */
function extractSuggestions(message: string, names: readonly (string | undefined)[]): string[] {
  const [, suggestionLine = ''] = message.split('\n');
  return (suggestionLine.match(/[\w-]+/g) ?? []).filter((word) => names.includes(word));
}

/** A `Command` that throws catalog errors, built from commander's error code and the parser state. */
export class LocalizedCommand extends Command {
  #unknownFlag = '';
  #lastArgument = '';

  constructor(name?: string) {
    super(name);
    this.optionsGroup(OPTIONS_HEADING).commandsGroup(translate('Commands:', '命令：'));
  }

  override createCommand(name?: string): Command {
    return new LocalizedCommand(name);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    this.#lastArgument = args.at(-1) ?? '';
    const result = super.parseOptions(args);
    this.#unknownFlag = result.unknown[0] ?? '';
    return result;
  }

  override error(message: string, options?: ErrorOptions): never {
    const { args, registeredArguments } = this;
    const help = this.createHelp();
    switch (options?.code) {
      case 'commander.unknownCommand': {
        const names = help.visibleCommands(this).flatMap((command) => [command.name(), ...command.aliases()]);
        throw createError('unknownCommand', { command: args[0], suggestions: extractSuggestions(message, names) });
      }
      case 'commander.unknownOption': {
        const flags = [this, this.parent ?? this].flatMap((command) =>
          help.visibleOptions(command).map(({ long }) => long),
        );
        throw createError('unknownFlag', { flag: this.#unknownFlag, suggestions: extractSuggestions(message, flags) });
      }
      case 'commander.missingArgument':
        throw createError('missingArgument', { argument: registeredArguments[args.length].name() });
      case 'commander.excessArguments':
        throw createError('excessArguments', {
          command: this.name(),
          expectedCount: registeredArguments.length,
          actual: args,
        });
      case 'commander.optionMissingArgument':
        // A flag consumes whatever follows it, so only the last argument can lack a value.
        throw createError('missingFlagValue', { flag: this.#lastArgument });
      case 'commander.missingMandatoryOptionValue': {
        const [{ long, flags }] = this.options.filter(
          (option) => option.mandatory && this.getOptionValue(option.attributeName()) === undefined,
        );
        throw createError('missingFlag', { flag: long ?? flags });
      }
      default:
        return super.error(message, options);
    }
  }
}
