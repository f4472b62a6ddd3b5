/** Scrolls the minimum distance to show the `.figure` in the `.subsection` or `.board` that contains `control`. */
export function scrollFigureIntoView(control: Element): void {
  control.closest('.subsection, .board')?.querySelector('.figure')?.scrollIntoView({ block: 'nearest' });
}

/** On keyboard focus, scrolls to show the focused control and as much of its figure as fits in the viewport. */
export function scrollFigureOnFocus({ target }: FocusEvent): void {
  const control = target as Element;
  // A clicked text box also matches :focus-visible, and the page must not scroll during a click.
  if (!control.matches(':focus-visible') || control.matches(':active')) return;
  scrollFigureIntoView(control);
  control.scrollIntoView({ block: 'nearest' });
}
