/** Scroll position relative to a section, so that it is independent of the heights of preceding sections. */

export interface ScrollPosition {
  /** The section name, or '' above the first section. */
  section: string;
  /** Pixels from the top of the section to the top of the viewport. If undefined, scrolls to the heading. */
  offset?: number;
}

const getSectionElements = (lab: Element): Element[] => [
  ...(lab.shadowRoot?.querySelectorAll('.part > section') ?? []),
];

/** Returns the position within the last section that starts above one third of the viewport height. */
export function getScrollPosition(lab: Element): ScrollPosition {
  const getTop = (section: Element): number => section.getBoundingClientRect().top;
  const section = getSectionElements(lab).findLast((element) => scrollY > 0 && getTop(element) < innerHeight / 3);
  return section ? { section: section.className, offset: -getTop(section) } : { section: '' };
}

/** Scrolls to `section` and `offset`, and reapplies them whenever `lab` resizes, until the first user input. */
export function restoreScrollPosition(lab: Element, { section, offset }: ScrollPosition): void {
  if (!section) return;
  const { style } = document.documentElement;
  const listenerController = new AbortController();
  let expectedScrollY = scrollY;
  const resizeObserver = new ResizeObserver(() => {
    const target = getSectionElements(lab).find(({ className }) => className === section);
    if (offset === undefined) target?.scrollIntoView();
    else if (target) scrollBy(0, target.getBoundingClientRect().top + offset);
    expectedScrollY = scrollY;
  });
  const stopAnchoring = (): void => {
    resizeObserver.disconnect();
    listenerController.abort();
    style.overflowAnchor = '';
  };
  // Native scroll anchoring would be indistinguishable from user scrolling.
  style.overflowAnchor = 'none';
  resizeObserver.observe(lab);
  for (const type of ['pointerdown', 'keydown', 'popstate'])
    addEventListener(type, stopAnchoring, { capture: true, signal: listenerController.signal });
  addEventListener('scroll', () => scrollY === expectedScrollY || stopAnchoring(), {
    signal: listenerController.signal,
  });
}
