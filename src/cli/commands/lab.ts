import type { Command } from 'commander';
import { createNumberValidator } from '../../utils/validation.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createOption } from '../option-factories.ts';
import { DEFAULT_PORT, type LabFlags } from './command-flags.ts';

const { translate } = context;

const portValidator = createNumberValidator(
  ['an integer from 0 to 65535', '0 到 65535 之间的整数'],
  (port) => Number.isInteger(port) && port >= 0 && port < 2 ** 16,
);

export function addLabCommand(program: Command): void {
  program
    .command('lab')
    .summary(
      translate('serve the interactive lesson, or write it as static files', '启动交互式课程，或将其导出为静态文件'),
    )
    .description(
      translate(
        'Serve the interactive lesson on the loopback address, or write it as static files.',
        '在本机回环地址上提供交互式课程，或将其导出为静态文件。',
      ),
    )
    .addOption(
      createOption(
        '-p, --port <number>',
        [
          `the port to listen on; 0 selects a free port (default: ${DEFAULT_PORT}, or a free port if it is in use)`,
          `监听的端口；0表示任选空闲端口（默认：${DEFAULT_PORT}，被占用时任选空闲端口）`,
        ],
        portValidator,
      ),
    )
    .addOption(
      createOption('-o, --output <directory>', [
        'write the page and its scripts to this directory instead of serving them',
        '把页面和脚本写入这个目录，不启动服务器',
      ]),
    )
    .addHelpText(
      'after',
      formatExamples(
        [['Serve the lab until Ctrl-C', '启动实验室，按Ctrl-C停止'], 'sphering lab'],
        [['Write static files for any web server', '导出静态文件，供任意网页服务器使用'], 'sphering lab -o public/lab'],
      ),
    )
    .action(async (flags: LabFlags) => (await import('./lab-run.ts')).runLab(flags));
}
