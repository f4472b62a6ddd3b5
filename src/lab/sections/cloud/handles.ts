/** Drag handles that translate, scale and rotate the raw cloud. The sliders are the keyboard equivalent. */
import { html, nothing } from 'lit';
import type { LabContext } from '../../components/context.ts';
import type { OptionalTemplate } from '../../components/controls.ts';
import { roundToStep } from '../../fields.ts';
import { fields, type SettingName, type Settings } from '../../settings.ts';
import type { Point } from './geometry.ts';
import { AXIS_LIMIT, ELLIPSE_STD_COUNT } from './plots.ts';

type Handle = 'length' | 'width' | 'offset';

/** The settings of each handle. A handle is hidden if all its settings are. */
const HANDLE_SETTING_NAMES: Record<Handle, SettingName[]> = {
  length: ['length'],
  width: ['width'],
  offset: ['offsetX', 'offsetY'],
};
/** The minimum distance from the offset handle to the others. It exceeds their diameter, so none covers another. */
const MIN_HANDLE_DISTANCE_PX = 42;

/** The state at pointerdown. A drag applies the pointer's movement since then, so the cloud does not jump. */
interface DragStart {
  pointer: Point;
  settings: Settings;
}

const dragStarts = new WeakMap<Element, DragStart>();

function getPointerPosition({ target, clientX, clientY }: PointerEvent): Point {
  const bounds = ((target as Element).parentElement as Element).getBoundingClientRect();
  return [
    ((clientX - bounds.left) / bounds.width - 0.5) * 2 * AXIS_LIMIT,
    (0.5 - (clientY - bounds.top) / bounds.height) * 2 * AXIS_LIMIT,
  ];
}

function computeDraggedSettings([x, y]: Point, handle: Handle, { pointer, settings }: DragStart): Partial<Settings> {
  const { offsetX, offsetY, tilt } = settings;
  if (handle === 'offset') {
    return {
      offsetX: roundToStep(offsetX + x - pointer[0], fields.offsetX),
      offsetY: roundToStep(offsetY + y - pointer[1], fields.offsetY),
    };
  }
  const [start, current] = [pointer, [x, y]].map(([pointerX, pointerY]) => ({
    radius: Math.hypot(pointerX - offsetX, pointerY - offsetY),
    degrees: (Math.atan2(pointerY - offsetY, pointerX - offsetX) * 180) / Math.PI,
  }));
  const degrees = tilt + current.degrees - start.degrees;
  return {
    [handle]: roundToStep(settings[handle] + (current.radius - start.radius) / ELLIPSE_STD_COUNT, fields[handle]),
    tilt: roundToStep(degrees - 360 * Math.round(degrees / 360), fields.tilt),
  };
}

const toPercent = (distance: number): string => `${(50 * distance) / AXIS_LIMIT}%`;

/** Returns the inline styles of `handle`, which stays within the plot, and of its line to the cloud's center. */
function computeHandleStyles(handle: Handle, settings: Settings): { handleStyle: string; lineStyle?: string } {
  const [left, top] = [toPercent(AXIS_LIMIT + settings.offsetX), toPercent(AXIS_LIMIT - settings.offsetY)];
  if (handle === 'offset') return { handleStyle: `left: ${left}; top: ${top}` };
  const angle = `${-settings.tilt - (handle === 'width' ? 90 : 0)}deg`;
  const distance = `max(${toPercent(ELLIPSE_STD_COUNT * settings[handle])}, ${MIN_HANDLE_DISTANCE_PX}px)`;
  return {
    handleStyle: `left: clamp(2%, ${left} + cos(${angle}) * ${distance}, 98%); top: clamp(2%, ${top} + sin(${angle}) * ${distance}, 98%)`,
    lineStyle: `left: ${left}; top: ${top}; width: ${distance}; rotate: ${angle}`,
  };
}

function renderHandle(handle: Handle, { settings, isShown, updateSettings }: LabContext): OptionalTemplate {
  if (!HANDLE_SETTING_NAMES[handle].some(isShown)) return nothing;
  const onPointerDown = (event: PointerEvent): void => {
    const target = event.target as Element;
    dragStarts.set(target, { pointer: getPointerPosition(event), settings });
    target.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent): void => {
    const target = event.target as Element;
    if (!target.hasPointerCapture(event.pointerId)) return;
    const changes = computeDraggedSettings(getPointerPosition(event), handle, dragStarts.get(target) as DragStart);
    updateSettings(Object.fromEntries(Object.entries(changes).filter(([name]) => isShown(name))));
  };
  const { handleStyle, lineStyle } = computeHandleStyles(handle, settings);
  return html`${lineStyle ? html`<div class="handle-line"><span .style=${lineStyle}></span></div>` : nothing}
    <span class="handle ${handle}" .style=${handleStyle} @pointerdown=${onPointerDown} @pointermove=${onPointerMove}></span>`;
}

export function renderHandles(context: LabContext): OptionalTemplate[] {
  return (Object.keys(HANDLE_SETTING_NAMES) as Handle[]).map((handle) => renderHandle(handle, context));
}
