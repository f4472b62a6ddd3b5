/** The flags that set the decision threshold of a two-class model, which `predict` and `evaluate` share. */
import type { Command } from 'commander';
import { thresholdValidator } from '../../ensemble/decision.ts';
import { createOption } from '../option-factories.ts';

export function addDecisionFlags(command: Command): Command {
  return command
    .addOption(createOption('--positive <class>', ['the positive class of a two-class model', '二分类模型的正类']))
    .addOption(
      createOption(
        '--threshold <probability>',
        [
          'predict the positive class if its probability is at least this value',
          '正类的概率不低于这个值时，预测为正类',
        ],
        thresholdValidator,
      ),
    );
}
