import type { Localizer } from '../../../i18n/localizer.ts';
import type { SectionText } from '../../components/section.ts';

export function getSectionText({ translate }: Localizer): SectionText {
  return {
    name: translate('Your data', '你的数据'),
    title: translate('What does your data need?', '你的数据需要哪种预处理？'),
    introduction: [
      translate(
        'No method wins everywhere, so the only dependable answer is to measure. Open a table with one row for each example, and choose the column to predict: the label. The other columns are the features. You can then train a model, and download its predictions for new rows.',
        '没有哪种方法处处占优，靠得住的办法只有实测。准备一张每行一个样本的表格，再选出想预测的那一列，也就是标签，其余各列就是特征。然后就可以训练模型，并下载它对新数据的预测。',
      ),
    ],
    explanation: [
      translate(
        'The comparison first sets some rows aside: the test set. It chooses a method and a [learning rate](learningRate) by validation on the other rows, and scores that choice on the test set once, which prevents [data leakage](dataLeakage). Each score has a [confidence interval](confidenceInterval), and differences in accuracy are in [percentage points](percentagePoints). When methods tie, it prefers the simplest.',
        '比较开始前会先留出一部分行，称为测试集。方法和[学习率](learningRate)只靠其余各行验证选出，选定之后才在测试集上评估一次，以免[数据泄漏](dataLeakage)。每个得分都带有[置信区间](confidenceInterval)，准确率之差以[百分点](percentagePoints)计。几种方法不相上下时，推荐最简单的那个。',
      ),
    ],
  };
}
