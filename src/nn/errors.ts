import type { LocalizedText } from '../i18n/localizer.ts';
import { createErrorFactory, type ErrorCatalog, type ErrorFactory } from '../utils/error-catalog.ts';

const formatInteger = (n: number): string => n.toLocaleString('en-US');

/** The parameter `name` of a matrix argument, and its actual shape. */
interface ShapeValues {
  name: string;
  rows: number;
  cols: number;
}

/** States that `activation` lists `activationCount` entries for `hiddenLayerCount` layers, without a final period. */
export function describeActivationCount(activationCount: number, hiddenLayerCount: number): LocalizedText {
  return [
    `activation has length ${activationCount}, but the number of hidden layers is ${hiddenLayerCount}`,
    `activation 有 ${activationCount} 项，而隐藏层有 ${hiddenLayerCount} 个`,
  ];
}

/** States that a classifier has only `outputCount` outputs, without a final period. */
export function describeOutputCount(outputCount: number): LocalizedText {
  return [
    `the last entry of layers is ${outputCount}, but cross-entropy requires at least 2 outputs, one per class`,
    `layers 的最后一项是 ${outputCount}，而交叉熵要求每个类别一个输出，至少 2 个`,
  ];
}

export const nnErrors = {
  trainingDiverged: [
    'DIVERGED',
    ({ step, inValidation }: { step: number; inValidation: boolean }, { translate, formatOption }) =>
      translate(
        `Training diverged: ${inValidation ? 'the validation loss' : 'the loss or the parameters'} became non-finite at step ${step}, so the network was restored to its state before this call. Lower ${formatOption('learningRate')}, or standardize the data.`,
        `训练发散了：第 ${step} 步时，${inValidation ? '验证损失' : '损失或参数'}不再是有限的数，网络已恢复到这次训练之前的状态。请调低 ${formatOption('learningRate')}，或先把数据标准化。`,
      ),
  ],
  outputOverflowed: [
    'DIVERGED',
    ({ row }: { row: number }, { translate }) =>
      translate(
        `The network's output for row ${row} overflowed. The row's values or the network's weights are too large.`,
        `网络对第 ${row} 行的输出溢出了：这一行的数值或网络的权重过大。`,
      ),
  ],
  lossOverflowed: [
    'DIVERGED',
    ({ gradient }: { gradient: boolean }, { translate }) =>
      translate(
        `The loss${gradient ? ' or its gradient' : ''} overflowed. The data's values or the network's weights are too large.`,
        `损失${gradient ? '或其梯度' : ''}溢出了：数据的数值或网络的权重过大。`,
      ),
  ],
  tooManyParameters: [
    'TOO_LARGE',
    ({ parameters, limit }: { parameters: number; limit: number }, { translate, formatOption }) =>
      translate(
        `The network would have ${formatInteger(parameters)} parameters; the limit is ${formatInteger(limit)}. Reduce the widths in ${formatOption('layers')}.`,
        `这个网络会有 ${formatInteger(parameters)} 个参数，而上限是 ${formatInteger(limit)} 个。请减小 ${formatOption('layers')} 中的宽度。`,
      ),
  ],
  batchTooLarge: [
    'TOO_LARGE',
    ({ rows, limit }: { rows: number; limit: number }, { translate, formatOption }) =>
      translate(
        `Batch normalization keeps the whole batch in memory. The batch has ${formatInteger(rows)} rows; the limit for this network is ${formatInteger(limit)}. Set a smaller ${formatOption('batchSize')}.`,
        `批归一化需要把一整批数据放入内存。这一批有 ${formatInteger(rows)} 行，而这个网络的上限是 ${formatInteger(limit)} 行。请调小 ${formatOption('batchSize')}。`,
      ),
  ],
  batchOfOne: [
    'TOO_LITTLE_DATA',
    (_: object, { translate, formatOption }) =>
      translate(
        `The batch has 1 row; batch normalization requires at least 2 to compute a variance. Increase ${formatOption('batchSize')}, or use ${formatOption('normalization', 'layer')}.`,
        `批归一化要求每批至少有 2 行，因为单独一行算不出方差。请调大 ${formatOption('batchSize')}，或改用 ${formatOption('normalization', 'layer')}。`,
      ),
  ],
  tooManyRowsToDiagnose: [
    'TOO_LARGE',
    ({ rows, limit }: { rows: number; limit: number }, { translate }) =>
      translate(
        `x has ${formatInteger(rows)} rows; the limit for this network is ${formatInteger(limit)}. Pass a sample of the rows.`,
        `x 有 ${formatInteger(rows)} 行，而这个网络的上限是 ${formatInteger(limit)} 行。请只传入一部分样本。`,
      ),
  ],
  nonFiniteParameter: [
    'NON_FINITE',
    ({ index, value }: { index: number; value: number }, { translate }) =>
      translate(
        `parameters[${index}] is ${value}; every parameter must be finite.`,
        `parameters[${index}] 是 ${value}；每个参数都必须是有限的数。`,
      ),
  ],
  layerWidthMismatch: [
    'BAD_SHAPE',
    ({ name, rows, cols, layerIndex, width }: ShapeValues & { layerIndex: number; width: number }, { translate }) =>
      translate(
        `${name} is ${rows}×${cols}; its column count must equal layers[${layerIndex}], which is ${width}.`,
        `${name} 的形状是 ${rows}×${cols}；它的列数必须等于 layers[${layerIndex}]，即 ${width}。`,
      ),
  ],
  noExamples: [
    'BAD_SHAPE',
    ({ name }: { name: string }, { translate }) =>
      translate(`${name} has 0 rows; at least 1 is required.`, `${name} 没有任何行；至少需要 1 行。`),
  ],
  networkTargetCountMismatch: [
    'BAD_SHAPE',
    (values: { name: string; rows: number; inputName: string; inputRows: number }, context) =>
      context.translate(
        `${values.name} has ${context.formatCount(values.rows, 'row', '行')}, but ${values.inputName} has ${values.inputRows}; the row counts must be equal.`,
        `${values.name} 有 ${values.rows} 行，而 ${values.inputName} 有 ${values.inputRows} 行；两者的行数必须相同。`,
      ),
  ],
  classTargetsNotOneColumn: [
    'BAD_SHAPE',
    ({ name, rows, cols, outputCount }: ShapeValues & { outputCount: number }, { translate }) =>
      translate(
        `${name} is ${rows}×${cols}; cross-entropy requires one class index or ${outputCount} class probabilities per row.`,
        `${name} 的形状是 ${rows}×${cols}；交叉熵要求每行是一个类别索引，或 ${outputCount} 个类别概率。`,
      ),
  ],
  invalidClassProbabilities: [
    'BAD_VALUE',
    ({ name, row, sum, min }: { name: string; row: number; sum: number; min: number }, { translate }) =>
      translate(
        `Row ${row} of ${name} has the sum ${sum} and the minimum ${min}. Class probabilities must be non-negative and sum to 1.`,
        `${name} 第 ${row} 行的总和是 ${sum}，最小值是 ${min}。类别概率必须非负，且总和为 1。`,
      ),
  ],
  invalidSampleWeight: [
    'BAD_VALUE',
    ({ name, row, value }: { name: string; row: number; value: number }, { translate }) =>
      translate(
        `${name}[${row}] is ${value}; every weight must be finite and non-negative.`,
        `${name}[${row}] 是 ${value}；每个权重都必须是有限的非负数。`,
      ),
  ],
  sampleWeightsAllZero: [
    'BAD_VALUE',
    ({ name }: { name: string }, { translate }) =>
      translate(
        `Every entry of ${name} is 0; at least one weight must be positive.`,
        `${name} 全部为 0；至少要有一个权重是正数。`,
      ),
  ],
  sampleWeightsWithOutputGradient: [
    'BAD_OPTION',
    (_: object, { translate, formatOption }) =>
      translate(
        `${formatOption('sampleWeights')} applies only to the built-in losses. Multiply the rows of outputGradient by the weights instead.`,
        `${formatOption('sampleWeights')} 只适用于内置的损失函数。请改为把权重乘到 outputGradient 的各行上。`,
      ),
  ],
  gradientFieldMismatch: [
    'BAD_SHAPE',
    ({ name, length, actual }: { name: string; length: number; actual: string }, { translate }) =>
      translate(
        `Expected the field ${name} to have ${length} entries, got ${actual}. Pass the whole result of this network's backward.`,
        `字段 ${name} 应有 ${length} 个元素，实际为 ${actual}。请传入这个网络的 backward 返回的整个对象。`,
      ),
  ],
  gradientEntryNotFinite: [
    'NON_FINITE',
    ({ name, index, actual }: { name: string; index: number; actual: string }, { translate }) =>
      translate(
        `${name}[${index}] is ${actual}; every entry must be a finite number.`,
        `${name}[${index}] 是 ${actual}；所有元素都必须是有限数。`,
      ),
  ],
  networkTargetWidthMismatch: [
    'BAD_SHAPE',
    ({ name, rows, cols, outputCount }: ShapeValues & { outputCount: number }, { translate }) =>
      translate(
        `${name} is ${rows}×${cols}; its column count must equal the network's output count, which is ${outputCount}.`,
        `${name} 的形状是 ${rows}×${cols}；它的列数必须等于网络的输出个数，即 ${outputCount}。`,
      ),
  ],
  classIndexOutOfRange: [
    'BAD_VALUE',
    (
      { name, value, row, classCount }: { name: string; value: number; row: number; classCount: number },
      { translate },
    ) =>
      translate(
        `${name} has ${value} at row ${row}. With ${classCount} outputs, a class index must be an integer from 0 to ${classCount - 1}.`,
        `${name} 的第 ${row} 行是 ${value}。网络有 ${classCount} 个输出，类别索引必须是 0 到 ${classCount - 1} 的整数。`,
      ),
  ],
  probabilitiesUnderMse: [
    'BAD_OPTION',
    (_: object, { translate }) =>
      translate(
        "The network's loss is 'mse', so it has no classes. Use predict.",
        "这个网络的损失是 'mse'，没有类别。请改用 predict。",
      ),
  ],
  activationCountMismatch: [
    'BAD_OPTION',
    ({ activationCount, hiddenLayerCount }: { activationCount: number; hiddenLayerCount: number }, context) => {
      const [english, chinese] = describeActivationCount(activationCount, hiddenLayerCount);
      const option = context.formatOption('activation');
      return context.translate(
        `${english}. Set ${option} to a single name, or to one name per hidden layer.`,
        `${chinese}。请把 ${option} 设为单个名称，或为每个隐藏层各给一个。`,
      );
    },
  ],
  tooFewClassOutputs: [
    'BAD_OPTION',
    ({ outputCount }: { outputCount: number }, { translate, formatOption }) => {
      const [english, chinese] = describeOutputCount(outputCount);
      return translate(
        `${english}. For regression, use ${formatOption('loss', 'mse')}.`,
        `${chinese}。如果是回归任务，请使用 ${formatOption('loss', 'mse')}。`,
      );
    },
  ],
  trainingLengthMissing: [
    'BAD_OPTION',
    (_: object, { translate, formatOption }) =>
      translate(
        `Either ${formatOption('steps')} or ${formatOption('epochs')} is required.`,
        `必须指定 ${formatOption('steps')} 或 ${formatOption('epochs')}。`,
      ),
  ],
  trainingLengthConflict: [
    'BAD_OPTION',
    (_: object, { translate, formatOption }) =>
      translate(
        `Set ${formatOption('steps')} or ${formatOption('epochs')}, not both.`,
        `${formatOption('steps')} 和 ${formatOption('epochs')} 只能指定一个。`,
      ),
  ],
  optionNestedInValidation: [
    'BAD_OPTION',
    ({ option }: { option: string }, { translate, formatOption }) =>
      translate(
        `${formatOption(option)} is a training option, not a field of ${formatOption('validation')}. Move it up one level.`,
        `${formatOption(option)} 是训练选项，不是 ${formatOption('validation')} 的字段。请把它移到外层。`,
      ),
  ],
  validationSetMissing: [
    'BAD_OPTION',
    ({ option }: { option: string }, { translate, formatOption }) =>
      translate(
        `${formatOption(option)} requires a validation set. Set ${formatOption('validation')} to { x, y }.`,
        `${formatOption(option)} 需要验证集。请把 ${formatOption('validation')} 设为 { x, y }。`,
      ),
  ],
} as const satisfies ErrorCatalog;

export const createError: ErrorFactory<typeof nnErrors> = /* @__PURE__ */ createErrorFactory(nnErrors);
