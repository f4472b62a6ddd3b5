import type { Localizer } from '../i18n/localizer.ts';
import type { ImageShape } from '../io/image-shape.ts';

export function describeImages(count: number, { height, width, channels }: ImageShape, localizer: Localizer): string {
  const [imageCount, channelCount] = [
    localizer.formatCount(count, 'image', '张图像'),
    localizer.formatCount(channels, 'channel', '个通道'),
  ];
  return localizer.translate(
    `${imageCount} of ${height}×${width} pixels, with ${channelCount}`,
    `${imageCount}，每张${height}×${width}像素、${channelCount}`,
  );
}
