import type { Command } from 'commander';
import { methods } from '../../preprocessing/index.ts';
import { seedValidator } from '../../runtime/random.ts';
import {
  createEnumValidator,
  createIntegerValidator,
  createUnionValidator,
  nonNegativeNumberValidator,
  positiveNumberValidator,
} from '../../utils/validation.ts';
import { addDataFlags, DATA_ARGUMENT } from '../flags.ts';
import { formatExamples } from '../localized-command.ts';
import { context } from '../message-context.ts';
import { createChoiceOption, createListOption, createOption } from '../option-factories.ts';
import type { FitFlags } from './command-flags.ts';

const { translate } = context;

export function addFitCommand(program: Command): void {
  const command = program
    .command('fit')
    .summary(translate('fit a preprocessing method and save it', '拟合预处理方法并保存'))
    .description(
      translate(
        'Fit a preprocessing method to the numeric columns of a file, encode the columns listed in --encode, and save the model as JSON.',
        '对文件的数值列拟合预处理方法，对--encode列出的列做编码，并把模型保存为JSON。',
      ),
    )
    .argument('<data>', DATA_ARGUMENT)
    .addOption(
      createOption('-m, --method <name>', [
        `a method, a comma-separated pipeline, or steps as JSON; methods: ${methods.join(', ')}`,
        `一种方法、用逗号分隔的多种方法，或JSON格式的步骤；方法有：${methods.join(', ')}`,
      ]).makeOptionMandatory(),
    )
    .addOption(
      createOption('-o, --output <model>', [
        'the model file to write (default: standard output)',
        '要写入的模型文件（默认：标准输出）',
      ]),
    )
    .addOption(
      createOption('--float32', [
        "round the model's matrices to float32, which halves the file size",
        '把模型的矩阵舍入为float32，文件大小因此减半',
      ]),
    )
    .addOption(
      createOption('--reproducible', [
        'produce bit-identical results on every machine, at a small speed cost',
        '在所有机器上得到逐位相同的结果，速度略慢',
      ]),
    )
    .optionsGroup(translate('Method options:', '方法的参数：'))
    .addOption(
      createListOption('--columns <columns>', [
        'restrict the first method to these columns',
        '第一种方法只作用于这些列',
      ]),
    )
    .addOption(
      createOption(
        '--components <k>',
        [
          'the number of components to keep, or the fraction of variance to explain',
          '保留的主成分个数，或要解释的方差比例',
        ],
        positiveNumberValidator,
      ),
    )
    .addOption(
      createOption('--no-center', ['for pca: project without subtracting the mean', '用于pca：投影前不减去均值']),
    )
    .addOption(
      createOption(
        '--epsilon <e>',
        ['the regularization term added to every eigenvalue', '加到每个特征值上的正则项'],
        nonNegativeNumberValidator,
      ),
    )
    .addOption(
      createOption(
        '--shrinkage <s>',
        [
          'the covariance shrinkage from 0 to 1, or auto for Ledoit–Wolf',
          '协方差收缩系数，取0到1；auto表示Ledoit–Wolf估计',
        ],
        createUnionValidator(nonNegativeNumberValidator, createEnumValidator(['auto'])),
      ),
    )
    .addOption(
      createOption(
        '--ddof <n>',
        [
          'the variance divisor is the row count minus n (default: 0 for standardize and ica, otherwise 1)',
          '方差的除数为行数减n（默认：standardize和ica为0，其余为1）',
        ],
        createIntegerValidator(0),
      ),
    )
    .addOption(
      createOption(
        '--quantiles <count>',
        ['for quantile: the number of quantiles (default: 1000)', '用于quantile：分位点的个数（默认：1000）'],
        createIntegerValidator(2),
      ),
    )
    .addOption(
      createOption(
        '--bins <count>',
        ['for bins: the number of bins per column (default: 12)', '用于bins：每列的分箱数（默认：12）'],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createOption(
        '--margin <fraction>',
        [
          'for clip: the margin, as a fraction of the training range (default: 0.25)',
          '用于clip：余量占训练数据极差的比例（默认：0.25）',
        ],
        nonNegativeNumberValidator,
      ),
    )
    .addOption(
      createOption(
        '--channels <count>',
        [
          'for center and standardize: pool the statistics of each interleaved image channel; 1 pools all columns',
          '用于center和standardize：按交错存放的图像通道合并统计量；取1时合并所有列',
        ],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createOption(
        '--seed <n>',
        ['for ica: the seed of the initial rotation (default: 1)', '用于ica：初始旋转的随机种子（默认：1）'],
        seedValidator,
      ),
    )
    .addOption(
      createOption(
        '--max-iterations <count>',
        ['for ica: the maximum number of iterations (default: 200)', '用于ica：最大迭代次数（默认：200）'],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createOption(
        '--tolerance <t>',
        ['for ica: the convergence threshold (default: 1e-6)', '用于ica：收敛阈值（默认：1e-6）'],
        positiveNumberValidator,
      ),
    )
    .addOption(createOption('--unit-rms', ['scale the output to a root mean square of 1', '把输出缩放到均方根为1']))
    .optionsGroup(translate('Categories, dates and missing values:', '类别、日期和缺失值：'))
    .addOption(
      createListOption('--encode <columns>', [
        'columns to encode as numbers, or "all" for all text and date columns',
        '要编码为数值的列；all表示所有文本列和日期列',
      ]),
    )
    .addOption(
      createOption(
        '--max-categories <count>',
        ['the maximum number of one-hot columns per encoded column', '每个被编码的列最多生成的独热列数'],
        createIntegerValidator(1),
      ),
    )
    .addOption(
      createChoiceOption(
        '--missing <rule>',
        [
          'on missing values: fail, drop the row, or impute (default: error)',
          '遇到缺失值时报错、删除该行或填补（默认：error）',
        ],
        ['error', 'drop', 'mean', 'median'],
      ).default('error'),
    )
    .addOption(
      createOption('--flag-missing', [
        'add a missing indicator for each column that has missing values',
        '为每个含缺失值的列添加缺失指示列',
      ]),
    );
  addDataFlags(command)
    .addHelpText(
      'after',
      formatExamples(
        [
          ['Standardize all numeric columns except the label', '标准化除标签外的所有数值列'],
          'sphering fit digits.csv --label digit --method standardize -o model.json',
        ],
        [
          ['Encode categories and impute missing values', '编码类别并填补缺失值'],
          'sphering fit titanic.csv -l survived -m quantile --encode all --missing median --flag-missing -o model.json',
        ],
        [
          ['Power-transform one column, then whiten all columns', '对一列做幂变换，再白化所有列'],
          'sphering fit trips.csv --method yeo-johnson,zca-cor --columns fare -o model.json',
        ],
        [
          ['Reduce embeddings to 256 dimensions', '把嵌入向量降到256维'],
          'sphering fit vectors.npy --method pca --no-center --components 256 --float32 -o model.json',
        ],
      ),
    )
    .action(async (path: string, flags: FitFlags) => (await import('./fit-run.ts')).runFit(path, flags));
}
