import { runLesson } from '../../lesson/index.ts';
import type { Section } from '../../report/index.ts';
import { createLessonReport } from '../../report/lesson.ts';
import { context } from '../message-context.ts';
import { withProgress } from '../progress.ts';
import { emitReport, validateReportFlags } from '../render/report-output.ts';
import { logMessage } from '../terminal.ts';
import type { LessonFlags } from './command-flags.ts';

const { translate } = context;

function createSuggestionsSection(): Section {
  const questions = {
    '--epsilon 0.01': translate('Does a larger ε change ZCA?', '加大ε，ZCA会怎样？'),
    '--skew 5': translate('What is the effect of a smaller scale factor?', '减小缩放倍数，会怎样？'),
    '--data digits --seeds 12': translate(
      'Do the results hold for handwritten digits?',
      '换成真实的手写数字，结论还成立吗？',
    ),
    '--claims': translate('Which common claims are true?', '常见的说法，哪些是对的？'),
  };
  const entries = Object.entries(questions).map(([flags, question]): [string, string] => [
    `sphering lesson ${flags}${translate('', ' --lang zh')}`,
    question,
  ]);
  return { heading: translate('Further experiments', '更多实验'), blocks: [{ definitions: entries }] };
}

export async function runLessonCommand(flags: LessonFlags): Promise<void> {
  const { data, seed, seeds, epsilon, skew, claims } = flags;
  await validateReportFlags(flags);
  const result = await withProgress(translate('Training', '正在训练'), (updateProgress) =>
    runLesson(
      { data, seed, seeds, epsilon, skew, rounds: claims ? ['claims'] : undefined },
      {
        onProgress: ({ done, total }) => {
          // Without a TTY there is no progress bar, so log one line instead.
          if (done === 0 && !process.stderr.isTTY)
            logMessage(translate(`Training ${total} networks…`, `正在训练${total}个网络…`));
          updateProgress(done / total);
        },
      },
    ),
  );
  const page = createLessonReport(result, context.language);
  if (!claims) page.sections.push(createSuggestionsSection());
  await emitReport(result, page, [{ blocks: [page.title] }, ...page.sections], flags);
}
