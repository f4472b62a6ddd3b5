/** Computes the zero contour of a square grid by marching squares, as an SVG path in a 100 × 100 view box. */
export function computeZeroContour(values: ArrayLike<number>, gridSize: number): string {
  const CORNERS = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ];
  const formatCoordinate = (cellPosition: number): string => ((100 * (cellPosition + 0.5)) / gridSize).toFixed(1);
  let path = '';
  for (let row = 0; row < gridSize - 1; row++) {
    for (let col = 0; col < gridSize - 1; col++) {
      const cornerValues = CORNERS.map(([x, y]) => values[(row + y) * gridSize + col + x]);
      let crossingCount = 0;
      for (const [corner, [x, y]] of CORNERS.entries()) {
        const nextCorner = (corner + 1) % 4;
        if (cornerValues[corner] > 0 === cornerValues[nextCorner] > 0) continue;
        const fraction = cornerValues[corner] / (cornerValues[corner] - cornerValues[nextCorner]);
        const [toX, toY] = CORNERS[nextCorner];
        path += `${'ML'[crossingCount++ % 2]}${formatCoordinate(col + x + fraction * (toX - x))} ${formatCoordinate(row + y + fraction * (toY - y))}`;
      }
    }
  }
  return path;
}
