import { describe, expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { getDisplayWidth } from '../../src/cli/render/line-wrapping.ts';
import { methods } from '../../src/index.ts';
import { createSandbox } from './sandbox.ts';

const commandNames = createProgram().commands.map((command) => command.name());

/** Lower-case words that the user types literally, and that are therefore not translated. */
const LITERAL_WORDS = new Set([
  ...commandNames,
  ...methods,
  ...`sphering neighbors help command output absent tab space gbk utf gzip csv tsv npy png onnx float auto all
    error drop keep mahalanobis reconstruction mean median ymd dmy mdy classification regression
    cosine euclidean glyphs digits`.split(/\s+/),
]);

const extractFlags = (help: string) => help.match(/^ {2}(?:-\w, )?--[\w-]+/gm);
const isExampleCommand = (line: string) => /^ {2}(?:sphering|cat) /.test(line);

describe('--help --lang zh', () => {
  test.each(['--help', ...commandNames.map((name) => `${name} --help`)])(
    '%s lists the same flags and examples, with no English text',
    (commandLine) => {
      const { runCli } = createSandbox();
      const english = runCli(commandLine).stdout;
      const { status, stdout: chinese, stderr } = runCli(`${commandLine} --lang zh`);
      expect([status, stderr]).toEqual([0, '']);
      expect(chinese).toMatch(/^用法：.*\n选项：\n.*\n示例：\n/s);
      expect(english).not.toMatch(/\p{sc=Han}/u);
      expect(extractFlags(chinese)).toEqual(extractFlags(english));
      expect(chinese.split('\n').filter(isExampleCommand)).toEqual(english.split('\n').filter(isExampleCommand));

      const proseLines = chinese.split('\n').filter((line) => !isExampleCommand(line));
      const prose = proseLines.join('\n').replace(/--[\w-]+|<[\w.]+>|`\w+`|^ {2}(?:data|models?) /gm, '');
      const words = prose.match(/\b[A-Za-z][a-z]{2,}(?:-[a-z]+)*/g) ?? [];
      const untranslatedWords = words.filter(
        (word) => !LITERAL_WORDS.has(word) && !/^(?:Adam|Excel|Ledoit|Wolf|Mlp|Num|Parquet|Ctrl)$/.test(word),
      );
      expect(untranslatedWords).toEqual([]);
      expect(proseLines.filter((line) => getDisplayWidth(line) > 80)).toEqual([]);
    },
  );

  test('the help command prints the same text as --help', () => {
    const { runCli } = createSandbox();
    expect(runCli('help fit --lang zh').stdout).toBe(runCli('fit --help --lang zh').stdout);
  });
});
